"""Taking back the edits to listed names, and adding those that mend their misspellings."""

from typing import Final, final

from mypy_extensions import i64

from stream_norm.names.misspellings import Misspellings
from stream_norm.names.name_list import LONGEST_RESPELLED, SHORTEST_RESPELLED, NameList, NameWord
from stream_norm.reading.post import Post
from stream_norm.text.categories import SPELLING
from stream_norm.text.edits import Edit, new_edit
from stream_norm.text.shapes import UPPER
from stream_norm.text.tokens import EMOTICON, URL, WORD
from stream_norm.words.selection import Selection
from stream_norm.words.terms import Found, folded
from stream_norm.words.word_types import WordTypes

METHOD: Final = "name"
# How often it is right depends on the list, so this is only above every pack's minimum.
_CONFIDENCE: Final = 0.8


@final
class NameEditor:
    """It works on a post's edits, so that the many posts with none near a name cost little.

    Without a pack there is no telling a misspelling from a word, so none is mended.
    """

    def __init__(
        self,
        names: NameList,
        words: WordTypes | None,
        overrides: dict[str, str],
        selection: Selection,
    ) -> None:
        self._terms = names.terms
        self._overrides = overrides
        self._misspellings: Misspellings | None = None
        if words is not None and not selection.refusal(_CONFIDENCE, SPELLING):
            self._misspellings = Misspellings(names, words)

    def applied(self, post: Post, edits: list[Edit]) -> list[Edit]:
        text = post.text
        mended: list[tuple[Edit, Found]] | None = None
        if self._misspellings is not None:
            mended = _mended(post, self._misspellings)
        if mended is None and not self._may_touch_name(text, edits):
            return edits
        listed = self.listed_in(text)
        if mended is not None:
            kept = _outside([edit for edit, _ in mended], listed, text)
            starts = {edit.start for edit in kept}
            listed += [name for edit, name in mended if edit.start in starts]
            return sorted(_outside(edits, listed, text) + kept, key=lambda edit: edit.start)
        return _outside(edits, listed, text)

    def listed_in(self, text: str) -> list[Found]:
        """An override of the very name wins over it."""
        return [name for name in self._terms.find(text) if name.key not in self._overrides]

    def _may_touch_name(self, text: str, edits: list[Edit]) -> bool:
        for start, end, kind, _, _, _, _, _, _ in edits:
            if kind == WORD:
                if self._terms.has_piece_of(text[start:end]):
                    return True
            elif kind in (URL, EMOTICON) and self._terms.has_start_of(text[start:end]):
                return True
        return False


def _outside(edits: list[Edit], names: list[Found], text: str) -> list[Edit]:
    """A word that holds a name stays whole, as `Haaland's` does. A mask must lie inside it."""
    if not names:
        return edits
    # For each character, the furthest end of a name that it is in.
    reach = [0] * len(text)
    for name in names:
        for at in range(name.start, name.end):
            reach[at] = max(reach[at], name.end)
    kept: list[Edit] = []
    for edit in edits:
        start, end, kind = edit.start, edit.end, edit.kind
        may_be_name = kind == EMOTICON or (kind == URL and "." in text[start:end])
        if not (any(reach[start:end]) if kind == WORD else may_be_name and reach[start] >= end):
            kept.append(edit)
    return kept


def _mended(post: Post, misspellings: Misspellings) -> list[tuple[Edit, Found]] | None:
    """Each edit with the whole name that it completes."""
    found: list[tuple[Edit, Found]] | None = None
    text = post.text
    for number in range(i64(len(post.units))):
        unit = post.units[number]
        if unit.standard or not unit.editable:
            continue
        start, end = post.starts[number], post.ends[number]
        if not SHORTEST_RESPELLED - 1 <= end - start <= LONGEST_RESPELLED:
            continue
        cut = end
        meant = misspellings.meant_by(text, start, end)
        # The `'s` of a possessive.
        if not meant and unit.marked and text[end - 2] in "'’":
            cut = end - 2
            meant = misspellings.meant_by(text, start, cut)
        name = _only_one(meant, text, start, cut) if meant else None
        if name is not None:
            to = (name.text.upper() if unit.shape == UPPER else name.text) + text[cut:end]
            edit = new_edit(
                (start, end, WORD, text[start:end], to, METHOD, _CONFIDENCE, None, SPELLING)
            )
            found = found or []
            found.append((edit, Found(start - len(name.before), cut + len(name.after), "")))
    return found


def _only_one(meant: list[NameWord], text: str, start: i64, end: i64) -> NameWord | None:
    """The longest name whose other words are in place, unless they fit two spellings."""
    best: NameWord | None = None
    for word in meant:
        first, last = max(start - len(word.before), 0), end + len(word.after)
        if folded(text[first:start]) != word.before or folded(text[end:last]) != word.after:
            continue
        if text[max(first - 1, 0) : first].isalnum() or text[last : last + 1].isalnum():
            continue
        if best is not None and best.key != word.key:
            return None
        if best is None or len(word.before + word.after) > len(best.before + best.after):
            best = word
    return best
