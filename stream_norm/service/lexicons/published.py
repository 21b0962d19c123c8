"""The packs, overrides and names that a worker has taken from the topic."""

import asyncio
from concurrent.futures import Executor
from dataclasses import dataclass, field

from stream_norm.errors import PackError
from stream_norm.pack.pack import Pack
from stream_norm.service.lexicons.releases import download, load_release
from stream_norm.service.lexicons.topic import LexiconTopic


@dataclass(frozen=True)
class PublishedLexicons:
    packs: dict[str, Pack] = field(default_factory=dict)
    overrides: dict[str, dict[str, str]] = field(default_factory=dict)
    names: frozenset[str] = frozenset()
    # What was passed over and why, by its key in the topic.
    problems: dict[str, str] = field(default_factory=dict)

    def over(self, older: "PublishedLexicons") -> "PublishedLexicons":
        """These, and whatever of `older` they do not replace."""
        overrides = {
            lang: older.overrides.get(lang, {}) | self.overrides.get(lang, {})
            for lang in older.overrides | self.overrides
        }
        names = self.names or older.names
        return PublishedLexicons(older.packs | self.packs, overrides, names, self.problems)

    def without(self, newer: "PublishedLexicons") -> "PublishedLexicons":
        """What of these `newer` does not replace."""
        packs = {lang: pack for lang, pack in self.packs.items() if lang not in newer.packs}
        overrides = {}
        for lang, pairs in self.overrides.items():
            replaced = newer.overrides.get(lang, {})
            if left := {noisy: to for noisy, to in pairs.items() if noisy not in replaced}:
                overrides[lang] = left
        return PublishedLexicons(packs, overrides, frozenset() if newer.names else self.names)

    def describe(self) -> str:
        """Empty if there is nothing."""
        counts = [f"{lang} overrides ({len(pairs)})" for lang, pairs in self.overrides.items()]
        counts += [f"names ({len(self.names)})"] if self.names else []
        return ", ".join([*(pack.version for pack in self.packs.values()), *counts])


async def read_published(
    topic: LexiconTopic, before: PublishedLexicons, loader: Executor
) -> PublishedLexicons:
    """Take each language's newest release that works. One that has failed is not tried again."""
    problems = {
        key: f"{topic.name}, key {key!r}: {cause}" for key, cause in topic.state.unreadable.items()
    }
    packs = {}
    for lang, releases in topic.state.releases().items():
        for release in releases:
            if lang in before.packs and before.packs[lang].version == release.version:
                packs[lang] = before.packs[lang]
                break
            if release.key in before.problems and release.key not in problems:
                problems[release.key] = before.problems[release.key]
                continue
            try:
                content = await download(topic, release)
                loading = loader.submit(load_release, release, content)
                packs[lang] = await asyncio.wrap_future(loading)
                break
            except PackError as error:
                problems[release.key] = str(error)
            except OSError as error:
                problems[release.key] = f"cannot unpack {release.version}: {error}; set TMPDIR"
    return PublishedLexicons(packs, topic.state.overrides(), topic.state.names(), problems)
