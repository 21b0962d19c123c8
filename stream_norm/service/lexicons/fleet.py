"""Changes and reads the fleet's lexicons. Each function blocks, and runs its own event loop."""

import asyncio
import logging
import tempfile
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import TypeVar

from stream_norm.errors import PackError, SettingsError
from stream_norm.list_files import ListError, tidy
from stream_norm.names.file import checked_name
from stream_norm.overrides.entries import NEVER_MATCHES, make_override, unmatchable
from stream_norm.pack.pack import load_pack
from stream_norm.pack.spelling import word_key
from stream_norm.pipeline.local_lexicons import local_overrides, pack_folders
from stream_norm.service.errors import LexiconError, MissingTopicError
from stream_norm.service.lexicons.messages import Name, Override, Release
from stream_norm.service.lexicons.releases import clear_away, download, load_release, upload
from stream_norm.service.lexicons.state import FleetState
from stream_norm.service.lexicons.topic import LexiconTopic, open_topic
from stream_norm.service.lexicons.validation import load_checked
from stream_norm.settings import Settings

_Result = TypeVar("_Result")

logger = logging.getLogger(__name__)


def publish_pack(settings: Settings, folder: Path) -> str:
    """Put the pack in `folder` in service on every worker, and return its version."""
    pack = load_checked(folder)

    async def publish(topic: LexiconTopic) -> None:
        releases = topic.state.releases().get(pack.lang)
        if releases and releases[0].version == pack.version:
            with suppress(PackError):
                await download(topic, releases[0])
                return
        release = await upload(topic, folder, pack)
        load_release(release, await download(topic, release))
        await topic.write([release.write()])
        await clear_away(topic)

    on_topic(settings, publish, create=True)
    return pack.version


def roll_back(settings: Settings, lang: str) -> tuple[str, str | None]:
    """Withdraw the newest pack. Return its version, and that of the published one before it."""

    async def withdraw(topic: LexiconTopic) -> tuple[str, str | None]:
        releases = topic.state.releases().get(lang)
        if not releases:
            raise LexiconError(f"{topic.name} holds no pack for {lang}, so none can be rolled back")
        newest = releases[0].version
        # Publishers that ran side by side may each have left a release of it.
        withdrawn = list(takewhile(lambda release: release.version == newest, releases))
        await clear_away(topic, withdrawn)
        return newest, next((release.version for release in releases[len(withdrawn) :]), None)

    return on_topic(settings, withdraw, create=False)


def set_overrides(settings: Settings, lang: str, pairs: Mapping[str, str]) -> dict[str, str]:
    """Add or change these overrides, leave the others, and return them as they are stored."""
    overrides = dict(make_override(noisy, standard) for noisy, standard in pairs.items())
    folder = pack_folders(settings.lexicon_dir).get(lang)
    pack = None if folder is None else load_pack(folder)
    if keys := unmatchable(overrides, pack):
        raise ListError(f"{keys[0]!r} {NEVER_MATCHES}")
    writes = [Override(lang=lang, noisy=key, standard=to).write() for key, to in overrides.items()]
    on_topic(settings, lambda topic: topic.write_together(writes), create=True)
    return overrides


def unset_overrides(settings: Settings, lang: str, words: list[str]) -> None:
    async def delete(topic: LexiconTopic) -> None:
        present = {entry.noisy: entry for entry in topic.state.all(Override) if entry.lang == lang}
        keys = [word_key(tidy(word)) for word in words]
        if absent := [key for key in keys if key not in present]:
            raise LexiconError(f"{topic.name} holds no override of {absent[0]!r} for {lang}")
        await topic.write_together([present[key].delete() for key in keys])

    on_topic(settings, delete, create=False)


def set_names(settings: Settings, names: Iterable[str]) -> tuple[int, int]:
    """Make these the fleet's names, in one change. Return how many were added and removed."""
    wanted = set(filter(None, map(checked_name, names)))

    async def replace(topic: LexiconTopic) -> tuple[int, int]:
        present = topic.state.names()
        added = [Name(name=name).write() for name in sorted(wanted - present)]
        removed = [Name(name=name).delete() for name in sorted(present - wanted)]
        await topic.write_together(added + removed)
        return len(added), len(removed)

    return on_topic(settings, replace, create=True)


def read_state(settings: Settings) -> FleetState:
    """What the topic holds; nothing if it is turned off or missing."""

    async def read(topic: LexiconTopic) -> FleetState:
        return topic.state

    if settings.lexicon_topic:
        with suppress(MissingTopicError):
            return on_topic(settings, read, create=False)
    return FleetState()


def fetch_release(settings: Settings, release: Release, scratch_folder: Path) -> Path:
    """Unpack a published pack in a new folder under `scratch_folder`."""
    content = on_topic(settings, lambda topic: download(topic, release), create=False)
    scratch_folder.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="pack-", dir=scratch_folder))
    load_release(release, content, folder)
    return folder


def current_pack(
    settings: Settings, lang: str, scratch_folder: Path
) -> tuple[Path, dict[str, str]]:
    """The folder of the pack and the overrides that a worker with these settings serves.

    With an empty `lexicon_topic` no broker is asked. Otherwise one must answer.
    """
    state = read_state(settings)
    overrides = state.overrides().get(lang, {}) | local_overrides(settings.lexicon_dir, lang, None)
    for release in state.releases().get(lang, []):
        try:
            return fetch_release(settings, release, scratch_folder), overrides
        except PackError as error:
            logger.warning("%s", error)
    folders = pack_folders(settings.lexicon_dir)
    if lang not in folders:
        known = ", ".join(sorted({*folders, *state.releases()}))
        raise PackError(f"there is no pack for {lang!r}: choose one of {known}, or publish one")
    return folders[lang], overrides


def on_topic(
    settings: Settings, action: Callable[[LexiconTopic], Awaitable[_Result]], *, create: bool
) -> _Result:
    if not settings.lexicon_topic:
        raise SettingsError("lexicon_topic is empty; name a topic in STREAM_NORM_LEXICON_TOPIC")

    async def run() -> _Result:
        async with open_topic(settings, create=create) as topic:
            if create:
                await topic.warn_unless_compacted()
            return await action(topic)

    return asyncio.run(run())
