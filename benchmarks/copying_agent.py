"""The baseline of worker.py: a Faust agent as the textbook writes it, which only copies JSON."""

import os

import faust

app = faust.App(
    os.environ["STREAM_NORM_GROUP"], broker=f"kafka://{os.environ['STREAM_NORM_BROKER']}"
)
# Like the worker, it runs no web server.
app.boot_strategy.enable_web = False
source = app.topic(os.environ["STREAM_NORM_INPUT_TOPIC"], key_type=bytes)
target = app.topic(os.environ["STREAM_NORM_OUTPUT_TOPIC"], key_type=bytes)


@app.agent(source)
async def copy(stream):
    async for key, event in stream.items():
        await target.send(key=key, value=event)
