"""The stages that depend on gold: from a study of the text to a pack in memory."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from lexicon_builder.models.casing import CaseChoices
from lexicon_builder.models.context import ContextChoices, without_synthetic_bias
from lexicon_builder.models.evidence import Evidence, Query
from lexicon_builder.models.guards import guard_lists
from lexicon_builder.models.hyphens import hyphenated_phrases
from lexicon_builder.models.lessons import FOLDS, Fold, Lessons
from lexicon_builder.models.ranker import Ranker
from lexicon_builder.models.student import distil, unseen_examples
from lexicon_builder.sources.labels import GoldPost, changes
from lexicon_builder.stages import step
from lexicon_builder.study import RUN_TIME_TARGETS, Study
from stream_norm.candidates.generators import METHODS
from stream_norm.candidates.unseen import UnseenWords
from stream_norm.editing.casing import CASE_FACTS, NOUN_HABIT
from stream_norm.editing.editor import Editor
from stream_norm.normalizer import Normalizer
from stream_norm.pack.lexicon import Candidate, make_lexicon
from stream_norm.pack.pack import Pack, blank_pack
from stream_norm.pack.parameters import Network
from stream_norm.pack.vocabulary import CASE_HABIT, trait

# The context weights are fitted on the output of rankers that have not seen the same posts.
_RANKER_FOLDS = 2
_OTHER_GOLD_WEIGHT, _SYNTHETIC_WEIGHT = 0.4, 0.4
# A rare word gets an entry only if context has a fair chance to make it an edit.
_RARE_FREQUENCY, _RARE_LEAST_PROBABILITY = 2.5, 0.1
_BARE_FREQUENCY = 1.3
_MARKED_PROBABILITY = 0.8
_PLAIN_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")


def fit_pack(study: Study, gold: list[list[GoldPost]], only: set[str] | None = None) -> Pack:
    """Fit a pack. With `only`, just those words get entries, which is all that scoring needs."""
    with step("Describing the training words"):
        lessons = Lessons(study, gold)
        folds = lessons.folds()
        evidence = lessons.evidence()
    with step("Training the ranker"):
        ranker = Ranker([example for fold in folds for example in fold.examples])
    with step("Distilling the ranker"):
        pack = _bare_pack(study, evidence)
        typos = [key for fold in folds for key in fold.words if key.isalpha()]
        examples = unseen_examples(study.words, typos)
        network = distil(ranker, evidence, UnseenWords(pack), examples, pack.network.generators)
        pack = replace(pack, network=network)
    with step("Fitting the weights of context"):
        pack = _with_context(pack, study, lessons, folds)
    with step("Ranking the vocabulary"):
        labelled = [study.written, *map(lessons.counts, gold)]
        keys = {key for key in study.words.status if _PLAIN_WORD.fullmatch(key)}
        keys.update(_without_accents(study))
        keys.update(key for one in labelled for key, _, _ in changes(one))
        if only is not None:
            keys = {key for key in keys if key in only or not key.isalpha()}
        table = ranker.table(evidence, map(Query, sorted(keys)))
        table = {key: _entry(key, found, study) for key, found in table.items()}
        table = _with_apostrophes(table) | table
        if study.recipe.restore_hyphens:
            table = hyphenated_phrases(study) | table
    results = [candidate.text for found in table.values() for candidate in found]
    guards = guard_lists(study, [*results, *pack.targets, *pack.noise.aliases.values()])
    return replace(pack, lexicon=make_lexicon(table), guards=guards)


def _bare_pack(study: Study, evidence: Evidence) -> Pack:
    words = study.words
    generators = [method for method in METHODS if method not in study.recipe.without]
    return replace(
        blank_pack(study.recipe.lang, words.spelling),
        vocabulary=study.vocabulary,
        targets=dict(islice(words.targets.items(), RUN_TIME_TARGETS)),
        index=study.run_time_index,
        noise=evidence.noise,
        affixes=words.affixes,
        network=Network(generators, {}, [], []),
        language_model=study.languages.second.model,
        cases=study.recipe.cases,
    )


def _with_context(pack: Pack, study: Study, lessons: Lessons, folds: list[Fold]) -> Pack:
    context, case = ContextChoices(pack.language_model), CaseChoices(pack.vocabulary)
    for number, editor in _blind_editors(pack, folds):
        for source, posts in enumerate(lessons.gold):
            weight = _OTHER_GOLD_WEIGHT if source else 1.0
            for post in posts[number::FOLDS]:
                context.add(editor, post, weight, is_main=source == 0)
                if study.recipe.restore_case and source == 0:
                    case.add(editor, post, weight)
        for post in lessons.synthetic[number::FOLDS]:
            weight = _SYNTHETIC_WEIGHT if lessons.gold else 1.0
            context.add(editor, post, weight, is_main=False)
            if study.recipe.restore_case:
                case.add(editor, post, weight**2)
    weights = context.fit(study.recipe.language_model_weight)
    if not lessons.gold:
        weights = without_synthetic_bias(weights)
    casing = case.fit(study.recipe.restore_case)
    return replace(
        pack, context=weights, casing=casing, case_facts=CASE_FACTS if len(casing) else {}
    )


def _blind_editors(pack: Pack, folds: list[Fold]) -> Iterable[tuple[int, Editor]]:
    """For each fold, an editor whose lexicon was ranked without that fold's labels."""
    examples = [example for fold in folds for example in fold.examples]
    for group in range(_RANKER_FOLDS):
        ranker = Ranker([one for one in examples if one.fold % _RANKER_FOLDS != group])
        for number in range(group, FOLDS, _RANKER_FOLDS):
            words = folds[number].words
            table = dict(zip(words, ranker.rank(list(words.values())), strict=True))
            yield (
                number,
                Normalizer(replace(pack, lexicon=make_lexicon(table)), guards=False).editor,
            )


def _entry(key: str, found: list[Candidate], study: Study) -> list[Candidate]:
    if study.words.frequency(key) < _RARE_FREQUENCY:
        found = [one for one in found if one.probability >= _RARE_LEAST_PROBABILITY]
    if study.recipe.restore_case:
        return [one._replace(text=_with_inner_capitals(one.text, study)) for one in found]
    return found


def _without_accents(study: Study) -> Iterable[str]:
    """The bare forms of the words that are too rare for the run-time index."""
    spelling = study.words.spelling
    rare = islice(study.words.targets.items(), RUN_TIME_TARGETS, None)
    common_enough = (key for key, frequency in rare if frequency >= _BARE_FREQUENCY)
    return (
        spelling.fold(key) for key in common_enough if key.isalpha() and spelling.is_marked(key)
    )


def _with_apostrophes(table: dict[str, list[Candidate]]) -> dict[str, list[Candidate]]:
    """Entries for the words whose missing letters an apostrophe marks: `goin'`, `'em`."""
    marked: dict[str, list[Candidate]] = {}
    for key, found in table.items():
        if len(key) > 1 and found and found[0].probability >= _MARKED_PROBABILITY:
            best = found[0]
            if best.text[:-1] == key:
                marked[f"{key}'"] = [best]
            elif best.text.endswith(key) and best.method == "lexicon":
                marked[f"'{key}"] = [best]
    return marked


def _with_inner_capitals(text: str, study: Study) -> str:
    """`zu Hause`. The first word's case is decided in context."""
    first, *rest = text.split(" ")
    nouns = [trait(study.vocabulary.traits(word), CASE_HABIT) == NOUN_HABIT for word in rest]
    return " ".join(
        [first, *[w.title() if noun else w for w, noun in zip(rest, nouns, strict=True)]]
    )
