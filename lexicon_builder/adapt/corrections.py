"""Reads corrections: `.norm` files, and tables of posts and corrected posts."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from lexicon_builder.adapt.alignment import aligned
from lexicon_builder.sources.labels import GoldPost, read_norm
from stream_norm.errors import BadInputError
from stream_norm.files.csv_header import fold
from stream_norm.files.csv_rows import read_rows
from stream_norm.files.lines import Line, open_lines
from stream_norm.list_files import tidy
from stream_norm.normalizer import MAX_CHARACTERS

# The names that a header may give the two columns, the most telling first.
_POST = ("post", "word", "noisy", "original", "raw", "text", "tweet", "source", "input", "before")
_CORRECTED = (
    *("corrected", "correction", "correct", "standard", "gold", "fixed"),
    *("normalized", "normalised", "target", "output", "after"),
)
_DELIMITERS = "\t;,|"
_LINES_SEARCHED = 20
_WORDS_OF_A_RULE = 6
# A token, and the punctuation that a `.norm` file has left on it: `(u,`
_OUTER_MARKS = re.compile(r'([("“«]*)(.*?)([.,!?;:)"”»…،؟]*)', re.DOTALL)


def read_corrections(path: Path, encoding: str) -> list[GoldPost]:
    try:
        if ".norm" in [suffix.lower() for suffix in path.suffixes]:
            return [_with_marks_apart(post) for post in read_norm(path)]
        with open_lines(path, max_length=MAX_CHARACTERS, encoding=encoding) as reader:
            lines = list(reader.lines(carriage_return_ends_line=True))
        posts = [aligned(post, corrected) for post, corrected in _pairs(lines)]
    except BadInputError as error:
        raise BadInputError(
            str(error) if str(path) in str(error) else f"{path}: {error}"
        ) from error
    return [post for post in posts if post]


def _with_marks_apart(post: GoldPost) -> GoldPost:
    pairs: GoldPost = []
    for token, gold in post:
        ours, theirs = (_OUTER_MARKS.fullmatch(one) for one in (token, gold))
        if token != gold and ours and theirs and ours.group(1, 3) == theirs.group(1, 3):
            pairs += [pair for pair in zip(ours.groups(), theirs.groups(), strict=True) if pair[0]]
        elif token:
            pairs.append((token, gold))
    return pairs


def _pairs(lines: list[Line]) -> Iterator[tuple[str, str]]:
    """A row whose correction is empty has not been looked at, and is skipped."""
    header = _header(lines)
    first, delimiter, columns = header or (0, _delimiter(lines), (0, 1))
    names = _cells(lines[first - 1].text, delimiter) if header else ["", ""]
    # Posts with tabs between them are seldom quoted, and often start with a quote.
    rows = read_rows(iter(lines[first:]), delimiter, padded=False, max_length=MAX_CHARACTERS)
    for number, cells, problem, _ in rows:
        if problem and delimiter == "\t" and not lines[number - 1].problem:
            cells, problem = lines[number - 1].text.split("\t"), None
        cells = [tidy(cell) for cell in cells]
        if problem:
            raise BadInputError(f"line {number}: {problem}")
        if any(cells[len(names) :]):
            remedy = "quote the posts, or head two of the columns post and corrected"
            raise BadInputError(f"line {number}: it has more than {len(names)} cells; {remedy}")
        post, corrected = (cells[column] if column < len(cells) else "" for column in columns)
        if post and corrected and _columns([post, corrected]) is None:
            yield post, corrected


def _header(lines: list[Line]) -> tuple[int, str, tuple[int, int]] | None:
    """The number of its line, its delimiter, and the places of the two columns."""
    for line in islice(lines, _LINES_SEARCHED):
        for delimiter in _DELIMITERS:
            if columns := _columns(_cells(line.text, delimiter)):
                return line.number, delimiter, columns
    return None


def _columns(cells: list[str]) -> tuple[int, int] | None:
    """`corrected post` and `Post_text` will do too."""
    names = [re.split(r"[\s_-]+", fold(cell)) for cell in cells]

    def place(wanted: tuple[str, ...], taken: int | None) -> int | None:
        fitting = (
            number
            for one in wanted
            for number, words in enumerate(names)
            if number != taken and one in words and set(words) <= {*_POST, *_CORRECTED}
        )
        return next(fitting, None)

    corrected = place(_CORRECTED, None)
    post = place(_POST, corrected)
    return None if post is None or corrected is None else (post, corrected)


def _delimiter(lines: list[Line]) -> str:
    """That which cuts the first row in two, in a table with no header."""
    filled = [line for line in lines if line.text.strip(f'{_DELIMITERS}" \r\n')]
    for line in filled[:1]:
        if line.problem:
            raise BadInputError(f"line {line.number}: {line.problem}")
        for delimiter in _DELIMITERS:
            cells = [cell for cell in map(tidy, _cells(line.text, delimiter)) if cell]
            if len(cells) == 2 and not _may_be_header(cells, filled[1:]):
                return delimiter
        raise BadInputError(
            f"line {line.number}: expected a post and its corrected form, or a header that names "
            "the columns post and corrected. A file of tokens needs the suffix .norm"
        )
    return _DELIMITERS[0]


def _may_be_header(cells: list[str], below: list[Line]) -> bool:
    """One with other names, which must not be learned: two unlike words above whole posts."""
    first, second = map(fold, cells)
    if second in _CORRECTED:
        return True
    has_posts = any(len(line.text.split()) > _WORDS_OF_A_RULE for line in below)
    return has_posts and first != second and " " not in first and first[0] != second[0]


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True), [])
