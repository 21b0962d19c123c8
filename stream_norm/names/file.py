"""What may be a name, and reading `names.txt`."""

import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Final, TypeAlias

from stream_norm.list_files import CONTROL, ListError, error_at, list_lines, tidy
from stream_norm.names.name_list import NameList
from stream_norm.text.masks import MASK_KINDS
from stream_norm.text.tokenizer import tokenize
from stream_norm.text.tokens import URL

NAMES_FILE: Final = "names.txt"
_LONGEST_NAME: Final = 200
# What a spreadsheet makes of a cell with a comma or a quote in it: "Tyler, the Creator"
_QUOTED: Final = re.compile(r'"((?:[^"]|"")+)"')

Names: TypeAlias = NameList | Iterable[str] | str | PathLike[str]


def name_list(names: Names) -> NameList:
    """From the names themselves, or from the path of a file of them."""
    if isinstance(names, NameList):
        return names
    if isinstance(names, str | PathLike):
        return NameList(read_names(Path(names)))
    return NameList([name for name in map(checked_name, names) if name])


def read_names(path: Path) -> list[str]:
    names = []
    for number, line in list_lines(path):
        cells = [cell for cell in map(tidy, line.strip(",; ").split("\t")) if cell]
        if len(cells) > 1:
            raise error_at(path, number, f"it has {len(cells)} cells; write one name on each line")
        for cell in cells:
            quoted = _QUOTED.fullmatch(cell)
            try:
                names.append(checked_name(quoted[1].replace('""', '"') if quoted else cell))
            except ListError as error:
                raise error_at(path, number, str(error)) from error
    return list(dict.fromkeys(filter(None, names)))


def checked_name(written: str) -> str:
    """A bare host, such as `Booking.com`, may be a name. Nothing else that is private may."""
    if not isinstance(written, str):
        raise TypeError(f"a name must be a str, not {type(written).__name__}")
    name = tidy(written)
    if len(name) > _LONGEST_NAME:
        raise ListError(f"a name has more than {_LONGEST_NAME} characters; write one on each line")
    if CONTROL.search(name):
        raise ListError(f"{name!r} holds a control character; write it as UTF-8 text")
    for kind, text in tokenize(name) if "@" in name or "/" in name else []:
        if kind in MASK_KINDS and MASK_KINDS[kind].private and (kind != URL or "/" in text):
            noun = MASK_KINDS[kind].noun
            raise ListError(f"{text} is {noun}, which is masked even if it is listed; remove it")
    return name
