"""From the window of recent posts to changes of the lexicon."""

from collections import Counter, defaultdict
from pathlib import Path

from lexicon_builder.mining.embeddings import train_vectors
from lexicon_builder.recipe import Embedding
from lexicon_builder.refresh.changes import METHOD, TAUGHT, Change, Findings, Refusal
from lexicon_builder.refresh.judge import Judge
from lexicon_builder.refresh.recent_words import RecentWords
from lexicon_builder.refresh.service import Lists
from lexicon_builder.refresh.state import State
from lexicon_builder.refresh.uses import Uses, find_uses
from lexicon_builder.refresh.window import RecentPost
from lexicon_builder.sources.census import take_census
from lexicon_builder.sources.preparation import as_symbols
from lexicon_builder.sources.texts import Texts
from lexicon_builder.stages import step
from stream_norm.normalizer import Normalizer
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import shorten_runs, word_key
from stream_norm.pack.vocabulary import SLANG, has_origin
from stream_norm.text.categories import CASE
from stream_norm.text.tokens import WORD
from stream_norm.words.word_types import WordTypes


def learn(pack: Pack, lists: Lists, state: State, least_authors: int, scratch: Path) -> Findings:
    """`pack` must have no model of recent posts, which would only echo the last refresh."""
    posts = list(state.window)
    texts = Texts(scratch)
    texts.write("raw", as_symbols([post.text for post in posts], pack.spelling))
    texts.write("clean", [])
    words = RecentWords(pack, take_census(texts, scratch).raw)
    types = WordTypes(pack, True, lists.overrides)
    keys = {key for key in words.status if _is_open(key, words, types) and not lists.hold(key)}
    uses = find_uses(keys, zip(posts, texts.lines("raw"), strict=True), types)
    findings = Findings()
    if not uses:
        return findings
    vectors = train_vectors(texts, Embedding(corpus="noisy"), scratch)
    withdrawn, made = set(state.withdrawn), _made(posts, lists.over(pack))
    with step(f"Weighing {len(uses):,} new words"):
        judge = Judge(pack, words, vectors)
        for noisy, used in sorted(uses.items()):
            methods = {one.method for one in pack.lexicon.candidates(noisy)}
            is_listed = "lexicon" in methods
            found = None if is_listed else _spelling(noisy, used, judge, types, least_authors)
            is_open = METHOD not in methods and not isinstance(found, Change)
            if is_open and made[noisy] and len(used.authors) >= least_authors:
                [(guess, _)] = made[noisy].most_common(1)
                if why := judge.why_leave(noisy, guess, used, is_listed):
                    found = Change(noisy, guess, noisy, used, why)
            if isinstance(found, Change) and found.after and noisy in withdrawn:
                found = Refusal(noisy, found.after, used, "withdrawn by a rollback")
            if isinstance(found, Change):
                findings.changes.append(found)
            elif found is not None:
                findings.refusals.append(found)
    return findings


def _made(posts: list[RecentPost], normalizer: Normalizer) -> dict[str, Counter[str]]:
    """What the pack turns each word into, and how often."""
    made: dict[str, Counter[str]] = defaultdict(Counter)
    for post in posts:
        for edit in normalizer.normalize(post.text).edits:
            if edit.kind == WORD and edit.original and edit.category != CASE:
                made[word_key(edit.original)][word_key(edit.to)] += 1
    return made


def _spelling(
    noisy: str, used: Uses, judge: Judge, types: WordTypes, least_authors: int
) -> Change | Refusal | None:
    change, fold = types.get(noisy).change, types.spelling.fold
    before = change.text if change else None
    # The rules for lengthening and for accents know better.
    if shorten_runs(noisy) != noisy or (before and fold(before) == fold(noisy)):
        return None
    standard, doubt, evidence = judge.weigh(noisy, used, before)
    if len(used.contexts) < least_authors:
        doubt = "too few authors" if len(used.authors) < least_authors else "one template"
    elif standard and types.guards.refusal(noisy, standard):
        doubt = "forbidden by the guards"
    if standard and not doubt:
        return None if standard == before else Change(noisy, before, standard, used, evidence)
    if change and change.method == METHOD:
        reason = judge.refutation(noisy, change.text, used)
        is_refuted = reason and len(used.contexts) >= least_authors
        return Change(noisy, before, None, used, reason) if is_refuted else None
    if not standard or standard == before:
        return None
    is_shown = evidence or judge.is_worth_showing(noisy, standard, used)
    return Refusal(noisy, standard, used, doubt) if is_shown else None


def _is_open(key: str, words: RecentWords, types: WordTypes) -> bool:
    """Whether no guard or correction has already spoken for the word."""
    pack = types.pack
    methods = {candidate.method for candidate in pack.lexicon.candidates(key)}
    if TAUGHT in methods or key in types.guards.keep:
        return False
    if METHOD in methods:
        return True
    if has_origin(pack.vocabulary.traits(key), SLANG):
        return False
    return words.is_new(key) and key not in pack.guards.never
