"""Whole packs on the topic: sent in chunks, put in service by one message, and cleared away."""

import asyncio
import tempfile
import time
import uuid
from collections.abc import Sequence
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import Final

from stream_norm.errors import PackError
from stream_norm.pack.pack import Pack
from stream_norm.service.lexicons.archive import pack_to_bytes, unpack
from stream_norm.service.lexicons.messages import Release, Upload, Write, chunk_key, release_key
from stream_norm.service.lexicons.topic import LexiconTopic
from stream_norm.service.lexicons.validation import load_checked

KEPT_RELEASES: Final = 5
# Far longer than a publish can take, since each of its few steps gives up after a minute.
ABANDONED_SECONDS: Final = 3600
_CHUNK_BYTES: Final = 500_000
_ENVELOPE_BYTES: Final = 1000


async def upload(topic: LexiconTopic, folder: Path, pack: Pack) -> Release:
    """Send the pack, and return the release that would put it in service."""
    content = pack_to_bytes(folder)
    size = min(_CHUNK_BYTES, topic.settings.max_message_bytes - _ENVELOPE_BYTES)
    chunks = [content[start : start + size] for start in range(0, len(content), size)]
    available = await topic.chunk_partitions()
    partitions = [available[index % len(available)] for index in range(len(chunks))]
    announced = Upload(id=uuid.uuid4().hex, time=time.time(), partitions=partitions)
    await topic.write([announced.write()])
    places = await topic.write(
        Write(chunk_key(announced.id, index), chunk, partitions[index])
        for index, chunk in enumerate(chunks)
    )
    return Release(
        id=announced.id,
        lang=pack.lang,
        version=pack.version,
        time=time.time(),
        sha256=sha256(content).hexdigest(),
        chunks=places,
    )


async def download(topic: LexiconTopic, release: Release) -> bytes:
    found = await topic.read_at(release.chunks)
    keys = [chunk_key(release.id, index).encode() for index in range(len(release.chunks))]
    content = b"".join([found.get(key, b"") for key in keys])
    if (await asyncio.to_thread(sha256, content)).hexdigest() != release.sha256:
        raise PackError(
            f"{topic.name} does not hold all of pack {release.version}; "
            "the topic must be compacted, with no limit on its age or size"
        )
    return content


def load_release(release: Release, content: bytes, folder: Path | None = None) -> Pack:
    """Load what `download` gave. The files are left in `folder`, if there is one."""
    if folder is None:
        with tempfile.TemporaryDirectory(prefix="stream-norm-") as scratch:
            return load_release(release, content, Path(scratch))
    try:
        unpack(content, folder)
        pack = load_checked(folder)
        if pack.version != release.version:
            raise PackError(f"it holds {pack.version}")
    except PackError as error:
        raise PackError(f"the published pack {release.version} cannot be used: {error}") from error
    return pack


async def clear_away(topic: LexiconTopic, withdrawn: Sequence[Release] = ()) -> None:
    """Delete `withdrawn`, repeated and old releases, and the chunks that no release needs."""
    await topic.catch_up()
    state = topic.state
    dropped = list(withdrawn)
    for releases in state.releases().values():
        runs = groupby(releases, key=lambda release: release.version)
        kept = [next(run) for _, run in runs][:KEPT_RELEASES]
        dropped += [one for one in releases if one not in kept and one not in withdrawn]
    await topic.write_together([release.delete() for release in dropped])
    dropped_keys = {release.key for release in dropped}
    for entry in state.all(Upload):
        key = release_key(entry.id)
        released = key in state.entries or key in state.unreadable
        if key in dropped_keys or (not released and time.time() - entry.time > ABANDONED_SECONDS):
            await topic.write(
                Write(chunk_key(entry.id, index), None, partition)
                for index, partition in enumerate(entry.partitions)
            )
            await topic.write([entry.delete()])
