"""From corrections to entries: the pack's belief about a word, moved by the user's counts."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from lexicon_builder.adapt.answers import answered, changed_pairs, text_of
from lexicon_builder.refresh.changes import TAUGHT, Refusal, with_entries
from lexicon_builder.refresh.fit import is_as_common_as
from lexicon_builder.refresh.service import Lists
from lexicon_builder.refresh.uses import Uses
from lexicon_builder.sources.labels import GoldPost, merged
from stream_norm.editing.editor import Editor
from stream_norm.files.csv_header import holds_private
from stream_norm.pack.lexicon import Candidate
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import word_key
from stream_norm.pack.vocabulary import Vocabulary
from stream_norm.text.categories import CONFUSION
from stream_norm.words.readings import WordType
from stream_norm.words.word_types import WordTypes

# How many corrections the pack's own belief about a word weighs. A few are no fair sample of a
# word that is often right as it stands, least of all a common one such as `its`.
_TRUST, _STANDARD_TRUST, _COMMON_TRUST = 0.1, 2.0, 50.0
_COMMON_SHARE, _OFTEN_RIGHT = -4.0, 0.05
# A word that is given alone is meant as a rule, not as one case.
_RULE_WEIGHT = 1_000
_LEAST_PROBABILITY = 0.002


@dataclass
class Lesson:
    """All that the corrections say about one word."""

    readings: Counter[str] = field(default_factory=Counter)
    weights: Counter[str] = field(default_factory=Counter)
    # How each reading is written.
    texts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    uses: Uses = field(default_factory=Uses)
    # Whether the pack gets some use wrong, or the word was given alone.
    is_needed: bool = False

    @property
    def evidence(self) -> str:
        return "corrections: " + ", ".join(
            f"{n:,} “{text}”" for text, n in self.readings.most_common()
        )


def gather(
    pack: Pack, lists: Lists, corrections: list[GoldPost]
) -> tuple[dict[str, Lesson], list[Refusal]]:
    """The words that the pack has something to learn about, and the corrections that it cannot."""
    refusals, usable = _sorted_out(pack, lists, corrections)
    reader, current = _editor_with(pack, lists, {key for key, _ in usable}), lists.over(pack).editor
    lessons: dict[str, Lesson] = defaultdict(Lesson)
    for gold in corrections:
        post, answers = answered(reader, gold)
        edits = current.edits(current.read_tokens([token for token, _ in gold]))
        is_rule = len(answers) == len(merged(gold)) == 1
        for answer in answers:
            key, reading = answer.key, answer.reading
            if lists.hold(key) or (reading != key and (key, reading) not in usable):
                continue
            start, end = post.starts[answer.number], post.ends[answer.number]
            made = [word_key(edit.to) for edit in edits if edit.start < end and start < edit.end]
            lesson = lessons[key]
            lesson.readings[reading] += 1
            lesson.weights[reading] += _RULE_WEIGHT if is_rule else 1
            lesson.texts[reading][answer.text] += 1
            lesson.uses.posts += 1
            if is_rule or (made or [key]) != [reading]:
                lesson.is_needed = True
                lesson.uses.examples = [*lesson.uses.examples, post.text][:2]
    return {key: lesson for key, lesson in lessons.items() if lesson.is_needed}, refusals


def _sorted_out(
    pack: Pack, lists: Lists, corrections: list[GoldPost]
) -> tuple[list[Refusal], set[tuple[str, str]]]:
    asked: dict[tuple[str, str], Uses] = defaultdict(Uses)
    for gold in corrections:
        for key, text in changed_pairs(gold):
            if not (holds_private(key) or holds_private(text)):
                uses = asked[key, word_key(text)]
                uses.posts += 1
                uses.examples = uses.examples or [text_of(gold)]
    editor = _editor_with(pack, Lists(), {key for key, _ in asked})
    types = WordTypes(pack, True, {})
    refusals, usable = [], set()
    for (key, text), uses in asked.items():
        units = editor.read_tokens(key.split()).units
        known = [one.method for one in types.get(key).readings if word_key(one.text) == text]
        if lists.hold(key):
            reason = "an override or a listed name has the last word"
        elif len(units) != 1 or not units[0].editable:
            reason = "it is not read as one word"
        elif guard := types.guards.refusal(key, text, known[0] if known else TAUGHT):
            reason = f"forbidden by the guards: {guard}"
        else:
            usable.add((key, text))
            continue
        refusals.append(Refusal(key, text, uses, reason))
    return refusals, usable


def _editor_with(pack: Pack, lists: Lists, keys: set[str]) -> Editor:
    """It reads each key as one unit, as the next pack will: `b/c`, `every one`."""
    listed = {key: [Candidate(key, 1.0, TAUGHT)] for key in keys if not pack.lexicon.holds(key)}
    return lists.over(replace(pack, lexicon=with_entries(pack.lexicon, listed))).editor


def is_often_right(word: WordType, vocabulary: Vocabulary) -> bool:
    return _trust(word, vocabulary) > _TRUST


def _trust(word: WordType, vocabulary: Vocabulary) -> float:
    stays = word.readings[0].probability if word.readings else 1.0
    is_confused = not word.standard and any(one.category == CONFUSION for one in word.readings)
    is_common = is_confused or is_as_common_as(word.key, _COMMON_SHARE, vocabulary)
    if is_common and stays >= _OFTEN_RIGHT:
        return _COMMON_TRUST
    return _STANDARD_TRUST if word.standard else _TRUST


def entry_of(key: str, lesson: Lesson, types: WordTypes) -> list[Candidate]:
    """Its first candidate is the word itself, which marks the entry as taught."""
    word = types.get(key)
    trust = _trust(word, types.vocabulary)
    known = {word_key(one.text): one for one in word.readings[1:]}
    beliefs = {text: one.probability for text, one in known.items()}
    beliefs[key] = word.readings[0].probability if word.readings else 1.0
    total = trust + lesson.weights.total()
    entry = []
    for text in dict.fromkeys([key, *known, *lesson.readings]):
        probability = (trust * beliefs.get(text, 0.0) + lesson.weights[text]) / total
        if text == key:
            entry.append(Candidate(key, probability, TAUGHT))
        elif (reading := known.get(text)) is None:
            entry.append(Candidate(lesson.texts[text].most_common(1)[0][0], probability, TAUGHT))
        elif probability >= _LEAST_PROBABILITY:
            # A confusion is weighed only where its contrast doubts it, which knows no corrections.
            is_freed = word.confusable and not types.guards.refusal(key, text)
            method = TAUGHT if is_freed and lesson.readings[text] else reading.method
            entry.append(Candidate(reading.text, probability, method, reading.category))
    return entry
