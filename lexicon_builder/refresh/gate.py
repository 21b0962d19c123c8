"""The checks that a new pack must pass before anything serves it."""

from collections.abc import Mapping
from math import sqrt
from pathlib import Path
from typing import NamedTuple

from lexicon_builder.build import failed_cases
from lexicon_builder.refresh.effects import Baseline, Effect
from lexicon_builder.refresh.options import Options
from lexicon_builder.refresh.service import Lists
from lexicon_builder.refresh.trial import plant
from lexicon_builder.scoring import Score
from lexicon_builder.sources.labels import GoldPost, read_norm
from stream_norm.errors import BadInputError
from stream_norm.normalizer import Normalizer
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import shorten_runs, squeeze, word_key
from stream_norm.words.guards import Guards

_NAMED = 5
# Per cent of the edits in service. Any change to a pack tips a few close calls.
_MOST_LOST, _LOST_BY_CHANCE = 1.0, 2
_STANDARD_ERRORS = 2.0


class Check(NamedTuple):
    name: str
    passed: bool
    detail: str


class Trial(NamedTuple):
    checks: list[Check]
    # What it changes in this many posts.
    effects: list[Effect]
    posts: int
    # Whether it mends more of the planted errors than chance would explain.
    is_better: bool


class Gate:
    """`posts` show what a pack changes. Errors are planted in `unseen`, which no model has read."""

    def __init__(
        self,
        current: Pack,
        lists: Lists,
        gold: Mapping[Path, list[GoldPost]],
        posts: list[str],
        unseen: list[str],
        options: Options,
    ) -> None:
        self._current = current
        self._lists = lists
        self._gold = gold
        self._options = options
        self._before = lists.over(current)
        self._baseline = Baseline(self._before, posts)
        self._planted = {one: one.is_mended_by(self._before) for one in plant(current, unseen)}

    def check(self, pack: Pack, support: Check, asked_for: bool = False) -> Trial:
        """`support` says whether the changed entries have enough behind them.

        If the user has `asked_for` them, what they do to their own words is no shift.
        """
        after = self._lists.over(pack)
        keys = changed_keys(self._current, pack)
        effects = self._baseline.effects_of(after)
        side_effects = [one for one in effects if keys.isdisjoint(_parts(one.word))]
        accuracy, is_better = self._accuracy(after, keys)
        most = self._options.max_changes
        checks = [
            self._cases(pack),
            *[self._on_gold(path, after) for path in self._gold],
            accuracy,
            self._losses(side_effects),
            Check(
                "Entries changed", len(keys) <= most, f"{len(keys):,}; --max-changes is {most:,}"
            ),
            self._shift(side_effects if asked_for else effects),
            self._guards(pack, sorted(keys)),
            self._overridden(after, keys),
            support,
        ]
        return Trial(checks, effects, self._baseline.posts, is_better)

    def _cases(self, pack: Pack) -> Check:
        failed_before = {text for text, _, _ in failed_cases(self._current)}
        lost = [
            f"{text!r} gives {result!r}, not {expected!r}"
            for text, expected, result in failed_cases(pack)
            if text not in failed_before
        ]
        return unless("Regression cases", lost, f"none of {len(pack.cases):,} is lost")

    def _on_gold(self, path: Path, after: Normalizer) -> Check:
        old, new = (
            Score().add(one.normalize_tokens, self._gold[path]) for one in (self._before, after)
        )
        gain = (new.right - new.broken) - (old.right - old.broken)
        detail = f"ERR {old.error_reduction:.1f} to {new.error_reduction:.1f}; {gain:+,} tokens"
        return Check(f"Gold {path.name}", gain >= 0, detail)

    def _accuracy(self, after: Normalizer, keys: set[str]) -> tuple[Check, bool]:
        """The words whose entries have changed are left out: their old errors may be none now."""
        results = [
            (was_mended, one.is_mended_by(after))
            for one, was_mended in self._planted.items()
            if one.noisy not in keys and one.word not in keys
        ]
        if not results:
            return Check("Accuracy", True, "not measured: no post could take an error"), False
        gained, lost = results.count((False, True)), results.count((True, False))
        margin = _STANDARD_ERRORS * sqrt(gained + lost)
        old, new = (100 * sum(column) / len(results) for column in zip(*results, strict=True))
        detail = f"{old:.1f}% to {new:.1f}% of {len(results):,} planted errors mended"
        return Check("Accuracy", lost - gained <= margin, detail), gained - lost > margin

    def _losses(self, side_effects: list[Effect]) -> Check:
        losses = [one for one in side_effects if one.is_loss]
        lost, edits = sum(one.count for one in losses), self._baseline.edits
        detail = f"{lost:,} of {edits:,} edits lost though their entries are the same"
        detail += "".join(f"; {one.word} to {one.before} ({one.count:,})" for one in losses[:3])
        most = max(_MOST_LOST * edits / 100, _LOST_BY_CHANCE)
        return Check("Corrections kept", lost <= most, detail)

    def _shift(self, effects: list[Effect]) -> Check:
        share = 100 * sum(one.count for one in effects) / max(self._baseline.tokens, 1)
        most = self._options.max_shift
        detail = f"{share:.2f}% of the tokens of the posts; --max-shift is {most:g}"
        return Check("Output changed", share <= most, detail)

    def _guards(self, pack: Pack, keys: list[str]) -> Check:
        guards = Guards(self._current.guards, pack.spelling)
        faults = [] if pack.guards == self._current.guards else ["the lists differ"]
        faults += [
            f"{key} has a forbidden result"
            for key in keys
            for one in pack.lexicon.candidates(key)
            if one.text != key and guards.refusal(key, one.text, one.method)
        ]
        return unless("Guards", faults, "the lists are the same, and every new entry obeys them")

    def _overridden(self, after: Normalizer, keys: set[str]) -> Check:
        overrides = self._lists.overrides
        faults = [
            f"{key} is affected"
            for key in overrides
            if key in keys or after.normalize(key).text != self._before.normalize(key).text
        ]
        return unless("Overrides", faults, f"none of {len(overrides):,} is affected")


def changed_keys(old: Pack, new: Pack) -> set[str]:
    return {key for key, _ in old.lexicon.entries.items() ^ new.lexicon.entries.items()}


def read_gold(paths: tuple[Path, ...]) -> dict[Path, list[GoldPost]]:
    gold = {path: read_norm(path) for path in paths}
    if empty := [path for path, posts in gold.items() if not posts]:
        raise BadInputError(f"{empty[0]} holds no tokens")
    return gold


def _parts(written: str) -> list[str]:
    """The keys whose entries may decide it: a phrase's words, or a lengthened word's forms."""
    key = word_key(written)
    return [key, *key.split(), shorten_runs(key), squeeze(key)]


def unless(name: str, faults: list[str], otherwise: str) -> Check:
    more = f"; and {len(faults) - _NAMED:,} more" if len(faults) > _NAMED else ""
    return Check(name, not faults, "; ".join(faults[:_NAMED]) + more or otherwise)
