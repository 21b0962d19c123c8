"""The checks that a refreshed pack must pass before anything serves it."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lexicon_builder.build import failed_cases
from lexicon_builder.refresh.changes import Change
from lexicon_builder.refresh.options import Options
from lexicon_builder.refresh.window import RecentPost
from lexicon_builder.scoring import Score
from lexicon_builder.sources.labels import GoldPost
from stream_norm.normalizer import Normalizer
from stream_norm.pack.pack import Pack
from stream_norm.words.guards import Guards

# Enough to measure a shift of 2% to a tenth of itself.
_SAMPLED_POSTS = 5_000
_NAMED = 5


class Check(NamedTuple):
    name: str
    passed: bool
    detail: str


class Gate:
    def __init__(
        self,
        current: Pack,
        overrides: Mapping[str, str],
        gold: Mapping[Path, list[GoldPost]],
        posts: list[RecentPost],
        options: Options,
    ) -> None:
        self._current = current
        self._overrides = overrides
        self._gold = gold
        self._sample = posts[:: max(len(posts) // _SAMPLED_POSTS, 1)]
        self._options = options
        self._before = Normalizer(current, overrides=overrides)

    def check(self, pack: Pack, changes: list[Change]) -> list[Check]:
        after = Normalizer(pack, overrides=self._overrides)
        old, new = self._current.lexicon.entries, pack.lexicon.entries
        keys = sorted({key for key, _ in old.items() ^ new.items()})
        most = self._options.max_changes
        return [
            self._cases(pack),
            *[self._on_gold(path, after) for path in self._gold],
            Check(
                "Entries changed", len(keys) <= most, f"{len(keys):,}; --max-changes is {most:,}"
            ),
            self._shift(after),
            self._guards(pack, keys),
            self._overridden(after, keys),
            self._support(keys, changes),
        ]

    def _cases(self, pack: Pack) -> Check:
        failed_before = {text for text, _, _ in failed_cases(self._current)}
        lost = [
            f"{text!r} gives {result!r}, not {expected!r}"
            for text, expected, result in failed_cases(pack)
            if text not in failed_before
        ]
        return _unless("Regression cases", lost, f"none of {len(pack.cases):,} is lost")

    def _on_gold(self, path: Path, after: Normalizer) -> Check:
        old, new = (
            Score().add(one.normalize_tokens, self._gold[path]) for one in (self._before, after)
        )
        gain = (new.right - new.broken) - (old.right - old.broken)
        detail = f"ERR {old.error_reduction:.1f} to {new.error_reduction:.1f}; {gain:+,} tokens"
        return Check(f"Gold {path.name}", gain >= 0, detail)

    def _shift(self, after: Normalizer) -> Check:
        tokens = shifted = 0
        for post in self._sample:
            old, new = (
                {(edit.start, edit.to) for edit in one.normalize(post.text).edits}
                for one in (self._before, after)
            )
            tokens += len(post.text.split())
            shifted += len({start for start, _ in old ^ new})
        share, most = 100 * shifted / max(tokens, 1), self._options.max_shift
        detail = f"{share:.2f}% of the tokens of recent posts; --max-shift is {most:g}"
        return Check("Output changed", share <= most, detail)

    def _guards(self, pack: Pack, keys: list[str]) -> Check:
        guards = Guards(self._current.guards, pack.spelling)
        faults = [] if pack.guards == self._current.guards else ["the lists differ"]
        faults += [
            f"{key} has a forbidden result"
            for key in keys
            if any(guards.refusal(key, one.text) for one in pack.lexicon.candidates(key))
        ]
        return _unless("Guards", faults, "the lists are the same, and every new entry obeys them")

    def _overridden(self, after: Normalizer, keys: list[str]) -> Check:
        faults = [
            f"{key} is affected"
            for key in self._overrides
            if key in keys or after.normalize(key).text != self._before.normalize(key).text
        ]
        return _unless("Overrides", faults, f"none of {len(self._overrides):,} is affected")

    def _support(self, keys: list[str], changes: list[Change]) -> Check:
        least = self._options.least_authors
        supported = {change.noisy for change in changes if len(change.uses.authors) >= least}
        faults = [f"{key} has too few authors" for key in keys if key not in supported]
        detail = f"each change has distinct posts from at least {least} authors"
        if self._options.trust_anonymous:
            detail += ", where a post with no author counts as one"
        return _unless("Support", faults, detail)


def _unless(name: str, faults: list[str], otherwise: str) -> Check:
    more = f"; and {len(faults) - _NAMED:,} more" if len(faults) > _NAMED else ""
    return Check(name, not faults, "; ".join(faults[:_NAMED]) + more or otherwise)
