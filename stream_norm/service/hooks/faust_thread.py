"""The thread in which Faust keeps the Kafka consumer, so that heartbeats go on beside the work."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar, cast

from aiokafka import OffsetAndMetadata, TopicPartition
from aiokafka.errors import CommitFailedError
from faust.transport.drivers import aiokafka as driver
from faust.types import TP

from stream_norm.service.hooks.fetch import Fetch
from stream_norm.service.hooks.input_consumer import InputConsumer

# For subclasses of Faust's services, whose chatter would otherwise be logged as ours.
FAUST_LOGGER = logging.getLogger("faust")
# aiokafka would try for ever, even to commit a partition that no longer exists.
_COMMIT_SECONDS = 10

_Result = TypeVar("_Result")


class ConsumerThread(driver.AIOKafkaConsumerThread):
    """Its own coroutines are for `run`."""

    logger = FAUST_LOGGER
    new_consumer: Callable[[], InputConsumer]

    def run(self, work: Coroutine[Any, Any, _Result]) -> Awaitable[_Result]:
        return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self.thread_loop))

    @property
    def input(self) -> InputConsumer:
        return cast(InputConsumer, self._ensure_consumer())

    async def fetch(self) -> tuple[Fetch | None, int]:
        """With the count of rebalances, which is exact because they start in this thread."""
        return await self.input.take(), self.app.rebalancing_count

    async def start_over(self) -> None:
        self.input.start_over()

    async def try_commit(self, offsets: dict[TopicPartition, OffsetAndMetadata]) -> bool:
        """Say whether that is the end of it, for good or ill."""
        try:
            async with asyncio.timeout(_COMMIT_SECONDS):
                await self.input.commit(offsets)
        except CommitFailedError:
            # The partitions have new owners, who repeat the work.
            pass
        except TimeoutError:
            return False
        return True

    def _create_worker_consumer(self, transport: driver.Transport) -> InputConsumer:
        return self.new_consumer()

    async def on_partitions_assigned(self, assigned: set[TP], generation_id: int = 0) -> None:
        self.input.begin_assignment()
        await super().on_partitions_assigned(assigned, generation_id)

    async def on_thread_stop(self) -> None:
        try:
            await super().on_thread_stop()
        except asyncio.CancelledError:
            # aiokafka lets this out if a fetch was waiting to retry, and Faust would then hang.
            await self.input.close_connections()
