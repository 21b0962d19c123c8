"""Turns input records into acknowledged outputs and dead letters."""

import logging
import traceback
from collections.abc import Iterable
from itertools import chain

from aiokafka import ConsumerRecord

from stream_norm.errors import BadInputError
from stream_norm.kafka_settings import KafkaSettings
from stream_norm.pipeline.pipeline import BadPageError, Pipeline
from stream_norm.service.errors import BrokerError
from stream_norm.service.kafka import messages
from stream_norm.service.kafka.messages import Message
from stream_norm.service.kafka.sender import Sender
from stream_norm.service.monitoring.counts import Counts

logger = logging.getLogger(__name__)

# A post of only emoticons gives 35 times its size in edits, so a fetch may have to go in parts.
_MOST_OUTPUT_BYTES = 16_000_000


class Relay:
    def __init__(self, settings: KafkaSettings, pipeline: Pipeline, counts: Counts) -> None:
        self.counts = counts
        self._settings = settings
        self._pipeline = pipeline
        self._logged_failures: set[type[Exception]] = set()

    async def deliver(self, records: Iterable[ConsumerRecord], sender: Sender) -> None:
        """Return once the broker holds an output or a dead letter for each record not skipped."""
        remaining = iter(records)
        for first in remaining:
            await self._deliver_some(chain([first], remaining), sender)

    async def _deliver_some(self, records: Iterable[ConsumerRecord], sender: Sender) -> None:
        outputs, letters, skips = self._process(records)
        refused = await sender.send(self._settings.output_topic, outputs)
        causes = {(record.partition, record.offset): (record, why) for (record, *_), why in refused}
        for record, why in causes.values():
            letters.append(messages.dead_letter(record, f"the output was refused: {why}"))
        if letters:
            await self._send_dead_letters(letters, sender)

        tombstones = [message[3] for message in outputs].count(None)
        tombstones -= sum(message[3] is None for message, _ in refused)
        self.counts.posts += len(outputs) - len(refused) - tombstones
        self.counts.tombstones += tombstones
        self.counts.skips += skips
        self.counts.dead_letters += len(letters)

    def _process(
        self, records: Iterable[ConsumerRecord]
    ) -> tuple[list[Message], list[Message], int]:
        """Take records until they run out or their outputs fill the budget."""
        outputs: list[Message] = []
        letters: list[Message] = []
        skips = size = 0
        process, output = self._pipeline.process, messages.output
        for record in records:
            if record.value is None:
                outputs.append(output(record, None))
                continue
            try:
                values = process(record.value)
            except BadPageError as error:
                outputs += (output(record, value, item) for item, value in enumerate(error.records))
                letters.append(messages.dead_letter(record, str(error)))
                size += sum(map(len, error.records))
            except BadInputError as error:
                letters.append(messages.dead_letter(record, str(error)))
            except Exception as error:
                self._log_failure(record, error)
                cause = f"internal error: {type(error).__name__}: {error}"
                letters.append(messages.dead_letter(record, cause))
            else:
                skips += not values
                for item, value in enumerate(values):
                    outputs.append(output(record, value, item))
                    size += len(value)
            if size > _MOST_OUTPUT_BYTES:
                break
        return outputs, letters, skips

    async def _send_dead_letters(self, letters: list[Message], sender: Sender) -> None:
        topic = self._settings.dead_letter_topic
        refused = await sender.send(topic, letters)
        refused = await sender.send(topic, [messages.shortened(letter) for letter, _ in refused])
        if refused:
            raise BrokerError(
                f"{topic} refuses even a shortened dead letter ({refused[0][1]}); "
                "it must take messages of 10,000 bytes, and must not be compacted"
            )

    def _log_failure(self, record: ConsumerRecord, error: Exception) -> None:
        """Log the first error of each type, without its message, which may quote the post."""
        if type(error) not in self._logged_failures:
            self._logged_failures.add(type(error))
            logger.error(
                "%s at partition %d, offset %d; such records go to %s\n%s",
                type(error).__name__,
                record.partition,
                record.offset,
                self._settings.dead_letter_topic,
                "".join(traceback.format_tb(error.__traceback__)),
            )
