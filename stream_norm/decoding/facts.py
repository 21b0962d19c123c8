"""Facts about a token and its post that make a change more or less likely."""

from typing import Final, final

from mypy_extensions import i64

from stream_norm.pack.names import check_names
from stream_norm.pack.pack import Pack
from stream_norm.pack.vocabulary import (
    ALSO_FOREIGN,
    CASE_HABIT,
    FOREIGN,
    NAME,
    OFTEN_CAPITALISED,
    RARITY,
    RARITY_STEP,
    SLANG,
    UNSEEN,
    Vocabulary,
    has_origin,
    trait,
)
from stream_norm.reading.post import Post
from stream_norm.reading.unit import NO_UNIT, Unit
from stream_norm.text.categories import ACRONYM
from stream_norm.text.shapes import LOWER, TITLE, UPPER
from stream_norm.text.tokens import NUMBER
from stream_norm.words.readings import WordType

# The names under which packs hold the weights of facts.
FACTS: Final[list[str]] = []


def _fact(name: str) -> int:
    FACTS.append(name)
    return len(FACTS) - 1


_ALWAYS: Final = _fact("always")
_CAPITAL_INSIDE: Final = _fact("capital inside a sentence")
_CAPITAL_AT_START: Final = _fact("capital at a sentence's start")
_IN_CAPITALS: Final = _fact("in capitals")
_CAPITAL_IN_LOUD_POST: Final = _fact("capital in a loud post")
_BESIDE_CAPITAL: Final = _fact("capital beside a capital")
_CAPITAL_LETTER: Final = _fact("capital letter alone")
_BESIDE_NUMBER: Final = _fact("beside a number")
_ONE_NOISY: Final = _fact("one other noisy word")
_MORE_NOISY: Final = _fact("more noisy words")
_MANY_UNKNOWN: Final = _fact("many unknown words")
_MARKS_ELSEWHERE: Final = _fact("an accent or apostrophe elsewhere")
_LOOKS_EDITED: Final = _fact("looks edited")
_IS_NUMBER: Final = _fact("is a number")
_BESIDE_NOISY: Final = _fact("beside a noisy word")
_LETTER_BESIDE_NOISY: Final = _fact("a letter beside a noisy word")
_USUAL_CAPITAL: Final = _fact("capital on a word that often has one")
_RESULT_CAPITAL: Final = _fact("capital that the result has too")
_CAPITAL_ACRONYM: Final = _fact("capitals on an acronym")
_CAPITAL_IN_QUIET: Final = _fact("capital in a post with no other noise")
_ONE_FOREIGN: Final = _fact("near a foreign word")
_MORE_FOREIGN: Final = _fact("near foreign words")
_BEFORE_NAME: Final = _fact("before a name")
_AFTER_NAME: Final = _fact("after a name")
_LETTER_AFTER_NUMBER: Final = _fact("a letter after a number")
_LETTER_IN_FORMULA: Final = _fact("a letter beside a sign")
_LETTER_ABBREVIATES: Final = _fact("a letter with a full stop in a row")
_LETTER_NEAR_LETTER: Final = _fact("a letter near a kept letter")
_LETTER_IN_EDITED: Final = _fact("a letter in an edited post")
_CAPITAL_IN_EDITED: Final = _fact("capital in an edited post")
_LOUD_LETTER: Final = _fact("a shouted letter that often stays")
_SELDOM_STAYS: Final = _fact("a word that seldom stays")
A_SLIP: Final = "a slip"
_SLIP: Final = _fact(A_SLIP)
_UNSEEN_WORD: Final = _fact("an unseen word")
_OFTEN_RIGHT: Final = _fact("a listed word that is often correct")
_RARE_WORD: Final = _fact("a rare word")
_LOAN_AFTER_NAME: Final = _fact("a foreign word too, after a name or a number")

# Under one word in 3,000: `a` is a word, and `t` a letter.
_RARE_LETTER: Final = -3.5
# Under one word in 100,000. The models know too few of its contexts to speak for it.
_RARE: Final = int(5 / RARITY_STEP)
_LETTER_REACH: Final = 5
_LONGEST_TITLE: Final = 3
_OFTEN_STAYS: Final = 0.08
_SOMETIMES_STAYS: Final = 0.04
OFTEN_CORRECT: Final = 0.25
_FOREIGN_REACH: Final = 4
_SIGNS: Final = frozenset("=<>≤≥≠±×÷^")
_SENTENCE_ENDS: Final = frozenset('.!?…:"(-')
_FULL_STOPS: Final = frozenset('.!?"')


def starts_sentence_after(before: Unit) -> bool:
    return not before.is_word and (before.aside or before.symbols in _SENTENCE_ENDS)


@final
class PostFacts:
    def __init__(self, post: Post, vocabulary: Vocabulary) -> None:
        self._post = post
        self._vocabulary = vocabulary
        self._noisy_letters: i64 = 0
        self._words: i64 = 0
        self._capitalised: i64 = 0
        self._noisy: i64 = 0
        self._unknown: i64 = 0
        self._marked: i64 = 0
        self._has_aside = False
        for number in range(i64(len(post.units))):
            unit = post.units[number]
            if not unit.is_word:
                self._has_aside |= unit.aside
                continue
            self._words += 1
            self._marked += i64(unit.marked)
            if unit.shape != LOWER:
                self._capitalised += 1
            if _is_noisy(unit):
                self._noisy += 1
                self._noisy_letters += i64(post.length_at(number) == 1)
            elif not (unit.standard or has_origin(unit.traits, SLANG)) and unit.shape == LOWER:
                self._unknown += 1

    def about(self, position: i64, tells_slips: bool = True) -> list[int]:
        """The numbers of the FACTS that hold; for a standard word, each plus len(FACTS).

        A pack that has no weight for slips weighs them as it does other words.
        """
        unit = self._post.units[position]
        word = unit.word
        assert word is not None
        facts = [] if unit.shape == LOWER else self._about_capital(position, word)
        if word.variant:
            return facts
        facts.append(_ALWAYS)
        if word.readings[0].probability < _OFTEN_STAYS:
            facts.append(_SELDOM_STAYS)
        elif word.readings[0].probability >= OFTEN_CORRECT and word.readings[1].method == "lexicon":
            facts.append(_OFTEN_RIGHT)
        if word.traits == UNSEEN:
            facts.append(_UNSEEN_WORD)
        elif word.standard and word.change is None and not 0 < trait(word.traits, RARITY) < _RARE:
            facts.append(_RARE_WORD)
        if self._unknown > 1 and self._unknown * 3 > self._words:
            facts.append(_MANY_UNKNOWN)
        # How carelessly a post is written says much about slang and accents, and little of slips.
        if word.is_slip and tells_slips:
            facts.append(_SLIP)
        else:
            self._add_about_post(facts, position)
        self._add_about_neighbours(facts, position, word)
        if word.key.isdigit():
            facts.append(_IS_NUMBER)
        elif len(word.key.removesuffix(".")) == 1:
            self._add_about_letter(facts, position)
        return [fact + len(FACTS) for fact in facts] if unit.standard else facts

    def _about_capital(self, position: i64, word: WordType) -> list[int]:
        # Capitals say nothing about names where most words have them.
        if self._words > 2 and self._capitalised * 10 > self._words * 8:
            often_stays = word.readings[0].probability >= _OFTEN_STAYS
            is_letter = self._post.length_at(position) == 1 and often_stays
            return [_CAPITAL_IN_LOUD_POST, _LOUD_LETTER] if is_letter else [_CAPITAL_IN_LOUD_POST]
        if self._unit(position).shape == UPPER:
            is_acronym = word.change is not None and word.change.category == ACRONYM
            facts = [_CAPITAL_ACRONYM if is_acronym else _IN_CAPITALS]
        elif self._opens_sentence(position):
            facts = [_CAPITAL_AT_START]
        elif _leads_to_capital(word):
            return [_RESULT_CAPITAL]
        else:
            facts = [_CAPITAL_INSIDE]
        if self._post.length_at(position) == 1:
            facts.append(_CAPITAL_LETTER)
        if self._is_title(position - 1) or self._is_title(position + 1):
            facts.append(_BESIDE_CAPITAL)
        if _is_often_capitalised(word.traits) and not _is_often_capitalised(word.best_traits):
            facts.append(_USUAL_CAPITAL)
        if not (self._noisy or self._opens_sentence(position)):
            facts.append(_CAPITAL_IN_EDITED if self._is_sentence() else _CAPITAL_IN_QUIET)
        return facts

    def _opens_sentence(self, position: i64) -> bool:
        """Not after the full stop of a title: `Dr. Wen`."""
        before = self._unit(position - 2)
        if before.shape == TITLE and self._post.text_at(position - 1) == ".":
            return self._post.length_at(position - 2) > _LONGEST_TITLE
        return position == 0 or starts_sentence_after(self._unit(position - 1))

    def _add_about_post(self, facts: list[int], position: i64) -> None:
        unit = self._unit(position)
        other_noisy = self._noisy - i64(_is_noisy(unit))
        if other_noisy > 0:
            facts.append(_ONE_NOISY if other_noisy == 1 else _MORE_NOISY)
            if _is_noisy(self._unit(position - 1)) or _is_noisy(self._unit(position + 1)):
                is_letter = self._post.length_at(position) == 1
                facts.append(_LETTER_BESIDE_NOISY if is_letter else _BESIDE_NOISY)
        elif self._looks_edited():
            facts.append(_LOOKS_EDITED)
        if self._marked > i64(unit.marked):
            facts.append(_MARKS_ELSEWHERE)

    def _add_about_neighbours(self, facts: list[int], position: i64, word: WordType) -> None:
        is_digit = word.key.isdigit()
        if self._is_number(position - 1, is_digit) or self._is_number(position + 1, is_digit):
            facts.append(_BESIDE_NUMBER)
        if foreign := foreign_company(self._post, position):
            facts.append(_ONE_FOREIGN if foreign == 1 else _MORE_FOREIGN)
        if has_origin(self._unit(position + 1).traits, NAME):
            facts.append(_BEFORE_NAME)
        if has_origin(self._unit(position - 1).traits, NAME):
            facts.append(_AFTER_NAME)
        may_be_loan = (
            has_origin(word.traits, ALSO_FOREIGN) and len(word.key) > 2 and not word.standard
        )
        if may_be_loan and word.readings[0].probability >= _SOMETIMES_STAYS:
            before = self._unit(position - 1)
            if before.kind == NUMBER or may_be_name(before):
                facts.append(_LOAN_AFTER_NAME)  # iphone pro

    def _add_about_letter(self, facts: list[int], position: i64) -> None:
        post = self._post
        before, after = post.text_at(position - 1), post.text_at(position + 1)
        if self._unit(position - 1).kind == NUMBER:
            facts.append(_LETTER_AFTER_NUMBER)  # 30 s
        if before in _SIGNS or after in _SIGNS:
            facts.append(_LETTER_IN_FORMULA)  # n = 30
        if following := self._after_dot(position):
            in_row = position in (self._after_dot(position - 1), self._after_dot(position - 2))
            if in_row or self._after_dot(following) or post.text_at(following).isdigit():
                facts.append(_LETTER_ABBREVIATES)  # u. a., p. 12
        near = range(
            max(position - _LETTER_REACH, 0), min(position + _LETTER_REACH + 1, len(post.units))
        )
        if any(self._is_symbol(other) for other in near if other != position):
            facts.append(_LETTER_NEAR_LETTER)  # u comes after t
        if self._noisy == self._noisy_letters and self._is_sentence():
            facts.append(_LETTER_IN_EDITED)

    def _is_symbol(self, position: i64) -> bool:
        """Whether it is a lone letter that stays, and is no common word."""
        unit, post = self._unit(position), self._post
        if unit.noisy or not (unit.is_word and unit.editable) or post.length_at(position) > 1:
            return False
        return self._vocabulary.log_share(post.key_at(position)) < _RARE_LETTER

    def _after_dot(self, position: i64) -> i64:
        """The number of the unit after a letter with a full stop; 0 for any other unit."""
        text = self._post.text_at(position)
        if len(text) == 2 and text.endswith(".") and text[0].isalpha():
            return position + 1
        is_letter = len(text) == 1 and text.isalpha()
        return position + 2 if is_letter and self._post.text_at(position + 1) == "." else 0

    def _unit(self, position: i64) -> Unit:
        units = self._post.units
        return units[position] if 0 <= position < len(units) else NO_UNIT

    def _is_title(self, position: i64) -> bool:
        return self._unit(position).shape == TITLE and self._post.length_at(position) > 1

    def _is_number(self, position: i64, beside_digit: bool) -> bool:
        """A digit that may be a word, as in `2 c`, is a number only beside another digit."""
        if self._unit(position).kind == NUMBER:
            return True
        return beside_digit and self._post.text_at(position).isdigit()

    def _is_sentence(self) -> bool:
        post = self._post
        return not self._has_aside and post.units[0].shape == TITLE and not post.units[0].noisy

    def _looks_edited(self) -> bool:
        post = self._post
        if self._has_aside or not self._capitalised:
            return False
        return post.units[-1].symbols in _FULL_STOPS and not post.text_at(0).islower()


def _is_noisy(unit: Unit) -> bool:
    """A word with a capital may be a name, and so is no sign of a careless writer."""
    return unit.noisy and unit.editable and unit.shape == LOWER


def _leads_to_capital(word: WordType) -> bool:
    """Unless it is only a slip away from a name, and so likely another name: `Matthis`."""
    if word.change is None or (word.is_slip and has_origin(word.best_traits, NAME)):
        return False
    return _is_often_capitalised(word.best_traits)


def may_be_name(unit: Unit) -> bool:
    if has_origin(unit.traits, NAME):
        return unit.is_word
    return unit.is_word and not (unit.standard or unit.noisy or has_origin(unit.traits, SLANG))


def _is_often_capitalised(traits: i64) -> bool:
    return trait(traits, CASE_HABIT) >= OFTEN_CAPITALISED


def foreign_company(post: Post, position: i64) -> i64:
    """How many words in a row around it are foreign; 0 if it could not be one of them."""
    if not post.has_foreign or not _may_be_foreign(post.units[position]):
        return 0
    count: i64 = 0
    for step in (-1, 1):
        near = position + step
        while 0 <= near < len(post.units) and abs(near - position) <= _FOREIGN_REACH:
            if not _may_be_foreign(post.units[near]):
                break
            count += i64(post.units[near].foreign)
            near += step
    return count


def _may_be_foreign(unit: Unit) -> bool:
    return unit.is_word and (
        unit.traits == UNSEEN or has_origin(unit.traits, FOREIGN | ALSO_FOREIGN)
    )


def fact_weights(pack: Pack) -> list[float]:
    """The pack's weights, in the places that `PostFacts.about` gives."""
    named = pack.context.facts
    check_names(pack.version, "fact", named, FACTS)
    return [named[name][column] if name in named else 0.0 for column in (0, 1) for name in FACTS]
