"""Takes Jetstream up from what Kafka holds, with nothing missed and as little as may be twice."""

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.clients.publisher import Event
from stream_norm.service.ingest.backlog import MOST_EVENTS
from stream_norm.service.ingest.bluesky import Jetstream, Position
from stream_norm.service.ingest.checkpoint import Checkpoint
from stream_norm.service.ingest.connection import as_object
from stream_norm.service.ingest.repeats import RecentEvents
from stream_norm.service.kafka.reader import read_latest

# The checkpoint lags by two backlogs at most, and the cursor goes back a little further.
_RESTORED_EVENTS = 3 * MOST_EVENTS


class Resumption:
    def __init__(self, stream: Jetstream, checkpoint: Checkpoint) -> None:
        self._stream, self.checkpoint = stream, checkpoint
        self._recent = RecentEvents()

    @property
    def position(self) -> Position | None:
        return self._stream.position

    async def restore(self, settings: KafkaSettings) -> None:
        self._stream.position = self.checkpoint.saved
        if self.position is not None:
            async for record in read_latest(settings, settings.input_topic, _RESTORED_EVENTS):
                self._remember(Event(record.key, record.value or b""))

    async def admit(self, event: Event) -> bool:
        """Whether the event that the stream has just given is to be written."""
        # Before the first event, or a crash could leave events in Kafka and no position.
        if self.checkpoint.saved is None and self.position is not None:
            await self.checkpoint.advance(self.position, 0)
        return self._remember(event)

    def _remember(self, event: Event) -> bool:
        return self._recent.add(event, self._stream.order_of(as_object(event.value)))
