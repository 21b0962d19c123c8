"""One adaptation: learn from the corrections, write the pack, and put it through the gate."""

from datetime import UTC, datetime
from pathlib import Path

from lexicon_builder.adapt.answers import text_of
from lexicon_builder.adapt.entries import entry_of, gather
from lexicon_builder.adapt.senses import with_senses
from lexicon_builder.refresh.changes import Change, Findings
from lexicon_builder.refresh.gate import Check, Gate, read_gold
from lexicon_builder.refresh.options import Options
from lexicon_builder.refresh.outcome import Outcome
from lexicon_builder.refresh.service import Lists
from lexicon_builder.refresh.successor import Successor, copy_pack
from lexicon_builder.refresh.unknown import unknown_words
from lexicon_builder.scoring import Score
from lexicon_builder.sources.labels import UNSURE, GoldPost
from stream_norm.pack.manifest import FORMAT, read_manifest, write_manifest
from stream_norm.pack.pack import LANGUAGE_MODEL, Pack, load_pack, save_pack
from stream_norm.words.word_types import WordTypes

_LEAST_UNKNOWN_POSTS = 2


def adapted(pack: Pack, lists: Lists, corrections: list[GoldPost]) -> tuple[Pack, Findings]:
    lessons, refusals = gather(pack, lists, corrections)
    types = WordTypes(pack, True, {})
    entries = {key: entry_of(key, lesson, types) for key, lesson in lessons.items()}
    changes = []
    for key, lesson in lessons.items():
        before = types.get(key).change
        results = [text for text, _ in lesson.weights.most_common() if text != key] or [key]
        changes.append(
            Change(key, before and before.text, results[0], lesson.uses, lesson.evidence)
        )
    return with_senses(pack, lists, entries, corrections), Findings(changes, refusals)


def adapt_pack(
    current: Path, lists: Lists, corrections: list[GoldPost], options: Options, folder: Path
) -> Outcome:
    """Write the successor of the pack in `current` into `folder`."""
    gold, pack = read_gold(options.gold), load_pack(current)
    taught, findings = adapted(pack, lists, corrections)
    copy_pack(current, folder)
    if taught.lexicon.entries != pack.lexicon.entries or taught.context != pack.context:
        save_pack(taught, current / LANGUAGE_MODEL, folder)
        write_manifest(folder, read_manifest(current)._replace(format=FORMAT))
    taught = load_pack(folder)
    posts = list(map(text_of, corrections))
    gate = Gate(pack, lists, gold, posts, posts, options)
    trial = gate.check(taught, _followed(pack, taught, lists, corrections), asked_for=True)
    unknown = unknown_words(lists.over(taught), posts, _LEAST_UNKNOWN_POSTS)
    successor = Successor(folder, taught, trial, "unchanged")
    facts = {"Corrections": f"{len(corrections):,} posts or words"}
    now = datetime.now(UTC)
    return Outcome("Adaptation", now, pack.version, successor, findings, unknown, facts)


def _followed(before: Pack, after: Pack, lists: Lists, corrections: list[GoldPost]) -> Check:
    posts = [[(token, token if to == UNSURE else to) for token, to in one] for one in corrections]
    old, new = (
        Score().add(lists.over(pack).normalize_tokens, posts, ignore_case=True)
        for pack in (before, after)
    )
    wrong = [one.needed - one.right + one.broken for one in (old, new)]
    detail = f"the tokens that differ from the corrections go from {wrong[0]:,} to {wrong[1]:,}"
    return Check("Support", wrong[1] <= wrong[0], detail)
