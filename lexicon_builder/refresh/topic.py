"""Posts from the input topic, under a group of the refresh's own."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import KafkaError

from lexicon_builder.refresh.intake import Intake
from lexicon_builder.refresh.options import Options
from stream_norm.feeds.items import Delete
from stream_norm.service.errors import BrokerError
from stream_norm.service.kafka.cluster import connection_options, ensure_topics
from stream_norm.service.kafka.reader import open_reader
from stream_norm.settings import Settings

# aiokafka would otherwise wait for ever for a broker that has gone.
_STALL_SECONDS = 60


class Topic:
    """Reads up to the end as it is at the start, and at most a window's worth of each partition.

    The group only keeps offsets. Nothing joins it, so mining for minutes upsets no session.
    """

    def __init__(self, settings: Settings, options: Options) -> None:
        self.group = f"{settings.group}.refresh.{options.lang}"
        self._settings = settings
        self._most = options.window
        self._ends: dict[TopicPartition, int] = {}

    def read(self, intake: Intake, *, afresh: bool) -> None:
        """`afresh` ignores the group's offsets, for a state that has lost the posts before them."""
        asyncio.run(self._read(intake, afresh))

    def acknowledge(self) -> None:
        """Commit what was read. Call it once the state holds those posts."""
        asyncio.run(self._commit())

    async def _read(self, intake: Intake, afresh: bool) -> None:
        topic = self._settings.input_topic
        async with open_reader(self._settings, topic, from_beginning=False) as reader:
            partitions = list(reader.assignment())
            self._ends = await reader.end_offsets(partitions)
            firsts = await reader.beginning_offsets(partitions)
        async with self._consumer() as consumer:
            for partition, end in self._ends.items():
                committed = 0 if afresh else await consumer.committed(partition) or 0
                # An offset past the end is from an earlier topic of the same name.
                resumed = committed if committed <= end else 0
                consumer.seek(partition, max(firsts[partition], resumed, end - self._most))
            await self._drain(consumer, intake)

    async def _drain(self, consumer: AIOKafkaConsumer, intake: Intake) -> None:
        """Partitions are read side by side, so that the window keeps the newest of each."""
        now = asyncio.get_running_loop().time
        async with asyncio.timeout(_STALL_SECONDS) as patience:
            while behind := [
                one for one, end in self._ends.items() if await consumer.position(one) < end
            ]:
                for partition, records in (await consumer.getmany(*behind, timeout_ms=200)).items():
                    for record in records:
                        if record.offset >= self._ends[partition]:
                            break
                        origin = f"{record.topic}, partition {record.partition}, at {record.offset}"
                        if record.value is not None:
                            intake.take_event(record.value, origin)
                        elif record.key:
                            intake.take(Delete(record.key.decode(errors="replace")), origin)
                    patience.reschedule(now() + _STALL_SECONDS)

    async def _commit(self) -> None:
        async with self._consumer() as consumer, asyncio.timeout(_STALL_SECONDS):
            await consumer.commit(self._ends)

    @asynccontextmanager
    async def _consumer(self) -> AsyncIterator[AIOKafkaConsumer]:
        settings = self._settings
        await ensure_topics(settings, [settings.input_topic], create=False)
        consumer = AIOKafkaConsumer(
            **connection_options(settings),
            group_id=self.group,
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
        )
        try:
            await consumer.start()
            consumer.assign(list(self._ends))
            yield consumer
        except (KafkaError, TimeoutError) as error:
            raise BrokerError(
                f"cannot read {settings.input_topic} as group {self.group}: {error!r}"
            ) from error
        finally:
            await consumer.stop()
