"""The stages that depend on gold: from a study of the text to a pack in memory."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from lexicon_builder.models.calibration import Outcomes
from lexicon_builder.models.casing import CaseChoices
from lexicon_builder.models.context import ContextChoices, without_synthetic_bias
from lexicon_builder.models.entries import Entries
from lexicon_builder.models.evidence import Evidence, Query
from lexicon_builder.models.guards import guard_lists
from lexicon_builder.models.lessons import FOLDS, Fold, Lessons
from lexicon_builder.models.name_cues import name_cues
from lexicon_builder.models.ranker import Ranker
from lexicon_builder.models.restraint import restrained
from lexicon_builder.models.student import distil, unseen_examples
from lexicon_builder.sources.labelled import as_gold
from lexicon_builder.sources.labels import GoldPost, changes
from lexicon_builder.sources.standard import without_conflicts
from lexicon_builder.stages import step
from lexicon_builder.study import RUN_TIME_TARGETS, Study
from stream_norm.candidates.generators import METHODS
from stream_norm.candidates.unseen import UnseenWords
from stream_norm.editing.casing import CASE_FACTS
from stream_norm.normalizer import Normalizer
from stream_norm.pack.lexicon import Lexicon, make_lexicon
from stream_norm.pack.pack import Pack, blank_pack
from stream_norm.pack.parameters import Network

# The context weights are fitted on the output of rankers that have not seen the same posts.
_RANKER_FOLDS = 2
_OTHER_GOLD_WEIGHT, _SYNTHETIC_WEIGHT = 0.4, 0.4
_BARE_FREQUENCY = 1.3
_EDITED_SENTENCES = 12_000
_PLAIN_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")


def fit_pack(study: Study, gold: list[list[GoldPost]], only: set[str] | None = None) -> Pack:
    """Fit a pack. With `only`, just those words get entries, which is all that scoring needs."""
    if study.recipe.obey_exceptions:
        gold = [[without_conflicts(post, study.words) for post in posts] for posts in gold]
    if study.labelled:
        gold = [list(map(as_gold, study.labelled)), *gold]
    entries = Entries(study)
    with step("Describing the training words"):
        lessons = Lessons(study, gold, entries.is_ranked)
        folds = lessons.folds()
        evidence = lessons.evidence()
    with step("Training the ranker"):
        ranker = Ranker([example for fold in folds for example in fold.examples])
    with step("Distilling the ranker"):
        pack = _bare_pack(study, evidence)
        typos = [key for fold in folds for key in fold.words if key.isalpha()]
        examples = unseen_examples(study.words, [*typos, *list(lessons.typos)[::3]])
        network = distil(ranker, evidence, UnseenWords(pack), examples, pack.network.generators)
        pack = replace(pack, network=network)
    with step("Ranking the vocabulary"):
        labelled = [study.written, *map(lessons.counts, gold)]
        keys = {key for key in study.words.status if _PLAIN_WORD.fullmatch(key)}
        keys.update(_without_accents(study))
        keys.update(key for one in labelled for key, _, _ in changes(one))
        if only is not None:
            keys = {key for key in keys if key in only or not key.isalpha()}
        table = entries.table(
            ranker.table(evidence, map(Query, sorted(filter(entries.is_ranked, keys))))
        )
    results = [candidate.text for found in table.values() for candidate in found]
    # Any known word may be what is left once lengthening is cut.
    guards = guard_lists(study, [*results, *study.words.status, *pack.noise.aliases.values()])
    pack = replace(pack, guards=guards)
    with step("Fitting the weights of context"):
        lexicons = _blind_lexicons(study, folds, entries)
        pack = _with_context(pack, study, lessons, lexicons)
        pack = _calibrated(pack, study, lexicons)
    pack = replace(pack, lexicon=make_lexicon(table))
    return restrained(pack, _edited_sentences(study)) if study.confusions.found else pack


def _edited_sentences(study: Study) -> list[str]:
    """Those that the language model and the contrasts lack, with their elisions joined again."""
    lines = islice(study.texts.lines("tuning"), _EDITED_SENTENCES)
    return [line.replace("' ", "'") for line in lines if "<" not in line]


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
        letters=study.letters,
        network=Network(generators, {}, [], []),
        language_model=study.trigrams.model,
        contrasts=study.confusions.contrasts,
        cases=study.recipe.cases,
    )


def _with_context(pack: Pack, study: Study, lessons: Lessons, lexicons: list[Lexicon]) -> Pack:
    context, case = (
        ContextChoices(pack.language_model, bool(study.labelled)),
        CaseChoices(pack.vocabulary),
    )
    for number, lexicon in enumerate(lexicons):
        guarded = study.recipe.obey_exceptions
        editor = Normalizer(replace(pack, lexicon=lexicon), guards=guarded).editor
        for source, posts in enumerate(lessons.gold):
            weight = _OTHER_GOLD_WEIGHT if source else 1.0
            for post in posts[number::FOLDS]:
                context.add(editor, post, weight, is_main=source == 0)
                if study.recipe.restore_case and source == 0:
                    case.add(editor, post, weight)
        for post in lessons.synthetic[number::FOLDS]:
            weight = _SYNTHETIC_WEIGHT if lessons.gold else 1.0
            context.add(editor, post, weight, is_main=False, is_synthetic=True)
            if study.recipe.restore_case:
                case.add(editor, post, weight if study.labelled else weight**2)
    weights = context.fit(study.recipe.language_model_weight)
    if not lessons.gold:
        weights = without_synthetic_bias(weights)
    if study.recipe.obey_exceptions and weights.facts:
        for reading, cues in name_cues(study, weights).items():
            weights.cues[reading] = weights.cues.get(reading, {}) | cues
    casing = case.fit(study.recipe.restore_case)
    return replace(
        pack, context=weights, casing=casing, case_facts=CASE_FACTS if len(casing) else {}
    )


def _calibrated(pack: Pack, study: Study, lexicons: list[Lexicon]) -> Pack:
    outcomes = Outcomes()
    for number, lexicon in enumerate(lexicons if study.labelled else []):
        normalizer = Normalizer(replace(pack, lexicon=lexicon), min_confidence=0)
        for post in study.labelled[number::FOLDS]:
            outcomes.add(normalizer, post)
    return replace(pack, context=replace(pack.context, calibration=outcomes.fit()))


def _blind_lexicons(study: Study, folds: list[Fold], entries: Entries) -> list[Lexicon]:
    """For each fold, the entries of its words, ranked without that fold's labels."""
    examples = [example for fold in folds for example in fold.examples]
    rankers = [
        Ranker([one for one in examples if one.fold % _RANKER_FOLDS != group])
        for group in range(_RANKER_FOLDS)
    ]
    lexicons = []
    for number, fold in enumerate(folds):
        # Words that no pack would know are left to the network, as they will be.
        words = {
            key: described
            for key, described in fold.words.items()
            if key in study.words.status or not (key.isalpha() and study.recipe.obey_exceptions)
        }
        ranked = rankers[number % _RANKER_FOLDS].rank(list(words.values()))
        lexicons.append(make_lexicon(entries.table(dict(zip(words, ranked, strict=True)))))
    return lexicons


def _without_accents(study: Study) -> Iterable[str]:
    """The bare forms of the words that are too rare for the run-time index."""
    spelling = study.words.spelling
    rare = islice(study.words.targets.items(), RUN_TIME_TARGETS, None)
    common_enough = (key for key, frequency in rare if frequency >= _BARE_FREQUENCY)
    return (
        spelling.fold(key) for key in common_enough if key.isalpha() and spelling.is_marked(key)
    )
