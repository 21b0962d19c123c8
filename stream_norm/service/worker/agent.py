"""The agent: normalize a fetch in short steps, and deliver and commit each before the next."""

from collections.abc import AsyncIterable

from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.service.hooks.fetch import Fetch
from stream_norm.service.lexicons.reloader import Reloader
from stream_norm.service.monitoring.monitor import Monitor
from stream_norm.service.worker.delivery import DELIVERIES
from stream_norm.service.worker.steps import Stepper
from stream_norm.service.worker.worker_app import WorkerApp
from stream_norm.settings import Settings


def create_app(
    settings: Settings, pipeline: Pipeline, reloader: Reloader | None = None
) -> WorkerApp:
    monitor = Monitor(settings, pipeline, reloader)
    stepper = Stepper(pipeline, settings)
    delivery = DELIVERIES[settings.delivery](settings, monitor)

    async def preload() -> None:
        await monitor.start()
        if reloader is not None:
            reloader.start()
        pipeline.preload()

    async def connect() -> None:
        await delivery.connect()
        if reloader is not None:
            await reloader.catch_up()

    app = WorkerApp(settings, monitor, preload, connect)

    @app.agent(app.input_topic, name="stream_norm.normalize")
    async def normalize(fetches: AsyncIterable[Fetch]) -> None:
        async for fetch in fetches:
            with monitor.metrics.timing(fetch.by_partition.values()):
                for step in stepper.steps(fetch):
                    await delivery.deliver(step, app.fetches)
            app.fetches.release()

    async def stop(*_: object, **__: object) -> None:
        await delivery.stop()
        await monitor.stop()
        if reloader is not None:
            await reloader.stop()

    app.on_before_shutdown.connect(stop)
    return app
