"""From a post and its corrected form to pairs of a token and its gold."""

from difflib import SequenceMatcher
from functools import cache

from rapidfuzz.distance import Indel

from lexicon_builder.sources.labelled import LabelledPost, as_gold
from lexicon_builder.sources.labels import UNSURE, GoldPost
from stream_norm.pack.spelling import word_key
from stream_norm.text.plain import PlainPost
from stream_norm.text.tokenizer import tokenize
from stream_norm.text.tokens import NUMBER, VERBATIM, WORD

# `idgaf` is five words, and `any one else` is never one.
_MOST_WORDS, _MOST_MERGED = 6, 3
# A longer stretch with no word in common was rewritten, and that teaches no spelling.
_LONGEST_STRETCH = 30
# Among several changes in a row, a pair that is less alike is more likely a rewording.
_LEAST_LIKENESS = 0.45
_SAME_START = 0.2
# A merge keeps nearly all its letters, and a word is seldom added or removed.
_LEAST_MERGED_LIKENESS, _GAP_COST = 0.9, 0.2

Step = tuple[int, int]


def aligned(post: str, corrected: str) -> GoldPost:
    """Only words count, so the corrected post may have masks, and other punctuation."""
    tokens = _tokens(post)
    places = [place for place, token in enumerate(tokens) if _is_word(token)]
    written = [tokens[place] for place in places]
    meant = list(filter(_is_word, _tokens(corrected)))
    gold = list(tokens)
    ours, theirs = (list(map(word_key, words)) for words in (written, meant))
    matcher = SequenceMatcher(a=ours, b=theirs, autojunk=False)
    for action, first, last, start, end in matcher.get_opcodes():
        if action in ("replace", "delete"):
            answers = _answers(written[first:last], meant[start:end])
            for at, answer in enumerate(answers, first):
                gold[places[at]] = answer
                # Words with punctuation between them were not merged.
                if not answer and places[at - 1] != places[at] - 1:
                    gold[places[at - 1]] = gold[places[at]] = UNSURE
    return list(zip(tokens, gold, strict=True))


def _tokens(text: str) -> list[str]:
    plain = PlainPost(text, (), keep_links=False).text
    return [token for token, _ in as_gold(LabelledPost(plain, []))]


def _is_word(token: str) -> bool:
    """Not the `<user>` of a post that was normalized before it was corrected."""
    kinds = [kind for kind, _ in tokenize(token)]
    return token[0] != "<" and any(kind in (WORD, NUMBER, VERBATIM) for kind in kinds)


def _answers(written: list[str], meant: list[str]) -> list[str]:
    if len(written) == 1 and 0 < len(meant) <= 2 * _MOST_WORDS:
        return [" ".join(meant)]
    if not meant or max(len(written), len(meant)) > _LONGEST_STRETCH:
        return [UNSURE] * len(written)

    def likeness(first: int, start: int, step: Step) -> float:
        return _likeness(written[first : first + step[0]], meant[start : start + step[1]])

    @cache
    def best(first: int, start: int) -> tuple[float, tuple[Step, ...]]:
        """The most alike way to pair the rest, as the numbers of words that each pair takes."""
        if first == len(written):
            return 0.0, ()
        steps = [(1, size) for size in range(min(_MOST_WORDS, len(meant) - start) + 1)]
        if start < len(meant):
            steps += [(size, 1) for size in range(2, min(_MOST_MERGED, len(written) - first) + 1)]
            steps.append((0, 1))
        ways = [(step, *best(first + step[0], start + step[1])) for step in steps]
        return max(
            (
                total + step[0] * likeness(first, start, step) - _GAP_COST * (0 in step),
                (step, *rest),
            )
            for step, total, rest in ways
            if step[0] < 2 or likeness(first, start, step) > _LEAST_MERGED_LIKENESS
        )

    answers: list[str] = []
    start = 0
    steps = best(0, 0)[1]
    # As many words as before, each in its place, need not look alike: `2 c u`.
    is_one_for_one = len(written) == len(meant) <= _MOST_MERGED and set(steps) == {(1, 1)}
    for step in steps:
        is_clear = is_one_for_one or likeness(len(answers), start, step) >= _LEAST_LIKENESS
        pair = [" ".join(meant[start : start + step[1]]), *[""] * step[0]]
        answers += pair[: step[0]] if is_clear else [UNSURE] * step[0]
        start += step[1]
    return answers


def _likeness(written: list[str], meant: list[str]) -> float:
    """By all their letters, or by the initials of several words."""
    ours, theirs = word_key("".join(written)), [word_key(word) for word in meant]
    forms = ["".join(theirs), *["".join(word[0] for word in theirs)] * (len(theirs) > 1)]
    letters = max(Indel.normalized_similarity(ours, form) for form in forms)
    return letters + _SAME_START * (ours[:1] == forms[0][:1])
