"""From the window of recent posts to changes of the lexicon."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lexicon_builder.mining.embeddings import train_vectors
from lexicon_builder.recipe import Embedding
from lexicon_builder.refresh.changes import METHOD, Change
from lexicon_builder.refresh.judge import Judge
from lexicon_builder.refresh.recent_words import RecentWords
from lexicon_builder.refresh.state import State
from lexicon_builder.refresh.uses import Uses, find_uses
from lexicon_builder.sources.census import take_census
from lexicon_builder.sources.preparation import as_symbols
from lexicon_builder.sources.texts import Texts
from lexicon_builder.stages import step
from stream_norm.pack.pack import Pack
from stream_norm.pack.vocabulary import SLANG, has_origin
from stream_norm.words.word_types import WordTypes


class Refusal(NamedTuple):
    noisy: str
    standard: str
    uses: Uses
    reason: str


@dataclass
class Findings:
    changes: list[Change] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)


def learn(
    pack: Pack, overrides: Mapping[str, str], state: State, least_authors: int, scratch: Path
) -> Findings:
    """`pack` must have no model of recent posts, which would only echo the last refresh."""
    posts = list(state.window)
    texts = Texts(scratch)
    texts.write("raw", as_symbols([post.text for post in posts], pack.spelling))
    texts.write("clean", [])
    words = RecentWords(pack, take_census(texts, scratch).raw)
    types = WordTypes(pack, True, overrides)
    keys = {key for key in words.status if _is_open(key, words, types)}
    uses = find_uses(keys, zip(posts, texts.lines("raw"), strict=True), types)
    findings = Findings()
    if not uses:
        return findings
    vectors = train_vectors(texts, Embedding(corpus="noisy"), scratch)
    withdrawn = set(state.withdrawn)
    with step(f"Weighing {len(uses):,} new words"):
        judge = Judge(pack, words, vectors)
        for noisy, used in sorted(uses.items()):
            standard, doubt, evidence = judge.weigh(noisy, used)
            if len(used.contexts) < least_authors:
                doubt = "too few authors"
            elif noisy in withdrawn:
                doubt = "withdrawn by a rollback"
            elif standard and types.guards.refusal(noisy, standard):
                doubt = "forbidden by the guards"
            entry = types.get(noisy).change if noisy in pack.lexicon.entries else None
            before = entry.text if entry else None
            is_learned = entry is not None and entry.method == METHOD
            if standard and not doubt:
                if standard != before:
                    findings.changes.append(Change(noisy, before, standard, used, evidence))
            elif before and is_learned and len(used.contexts) >= least_authors:
                if reason := judge.refutation(noisy, before, used):
                    findings.changes.append(Change(noisy, before, None, used, reason))
            elif standard and standard != before:
                findings.refusals.append(Refusal(noisy, standard, used, doubt))
    return findings


def _is_open(key: str, words: RecentWords, types: WordTypes) -> bool:
    """Whether no override, guard, gold or exception list has already spoken for the word."""
    pack = types.pack
    if types.is_overridden(key) or key in types.guards.keep:
        return False
    methods = {candidate.method for candidate in pack.lexicon.candidates(key)}
    if METHOD in methods:
        return True
    if has_origin(pack.vocabulary.traits(key), SLANG):
        return False
    return words.is_new(key) and "lexicon" not in methods and key not in pack.guards.never
