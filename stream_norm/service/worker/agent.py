"""The agent: normalize a fetch, deliver the output, and only then let its offsets be committed."""

from collections.abc import AsyncIterable

from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.service.kafka.sender import Sender
from stream_norm.service.lexicons.reloader import Reloader
from stream_norm.service.monitoring.monitor import Monitor
from stream_norm.service.worker.faust_hooks import BatchApp, Fetch
from stream_norm.service.worker.relay import Relay
from stream_norm.settings import Settings


def create_app(
    settings: Settings, pipeline: Pipeline, reloader: Reloader | None = None
) -> BatchApp:
    monitor = Monitor(settings, pipeline, reloader)

    async def preload() -> None:
        await monitor.start()
        if reloader is not None:
            reloader.start()
        pipeline.preload()

    app = BatchApp(settings, monitor.health, preload, reloader.catch_up if reloader else None)
    relay = Relay(settings, pipeline, monitor.counts)

    @app.agent(app.input_topic, name="stream_norm.normalize")
    async def normalize(fetches: AsyncIterable[Fetch]) -> None:
        sender = Sender(app.kafka_producer, settings.max_message_bytes)
        async for fetch in fetches:
            with monitor.metrics.timing(fetch.by_partition.values()):
                await relay.deliver(fetch.records, sender)
            app.mark_delivered(fetch)

    async def stop(*_: object, **__: object) -> None:
        await monitor.stop()
        if reloader is not None:
            await reloader.stop()

    app.on_before_shutdown.connect(stop)
    return app
