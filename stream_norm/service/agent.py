"""The agent: normalize a fetch, deliver the output, and only then let its offsets be committed."""

from collections.abc import AsyncIterable

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.counts import REPORT_SECONDS
from stream_norm.service.faust_hooks import BatchApp, Fetch
from stream_norm.service.lexicons.reloader import Reloader
from stream_norm.service.relay import Processor, Relay
from stream_norm.service.sender import Sender


def create_app(
    settings: KafkaSettings, processor: Processor, reloader: Reloader | None = None
) -> BatchApp:
    def preload() -> None:
        if reloader is not None:
            reloader.start()
        processor.preload()

    app = BatchApp(settings, preload, None if reloader is None else reloader.catch_up)
    relay = Relay(settings, processor)

    @app.agent(app.input_topic, name="stream_norm.normalize")
    async def normalize(fetches: AsyncIterable[Fetch]) -> None:
        sender = Sender(app.kafka_producer, settings.max_message_bytes)
        async for fetch in fetches:
            await relay.deliver(fetch.records, sender)
            app.mark_delivered(fetch)

    async def report(*_: object, **__: object) -> None:
        relay.counts.report()

    async def stop_reloading(*_: object, **__: object) -> None:
        if reloader is not None:
            await reloader.stop()

    app.timer(REPORT_SECONDS)(report)
    app.on_before_shutdown.connect(report)
    app.on_before_shutdown.connect(stop_reloading)
    return app
