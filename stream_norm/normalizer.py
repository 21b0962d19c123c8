"""The library's entry point."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

from stream_norm.compilation import warn_if_uncompiled
from stream_norm.editing.editor import Editor
from stream_norm.editing.explanation import Explanation, explain
from stream_norm.errors import BadInputError, PackError, SettingsError
from stream_norm.hashtags.finder import HashtagFinder, with_split_tags
from stream_norm.names.file import Names, name_list
from stream_norm.pack.locations import shipped_pack
from stream_norm.pack.pack import Pack, load_pack
from stream_norm.pack.spelling import word_key
from stream_norm.pack.vocabulary import SLANG, has_origin
from stream_norm.reading.post import Post
from stream_norm.text.categories import CATEGORIES, read_categories
from stream_norm.text.edits import Hashtag, Result, apply_edits, apply_to_tokens, new_result
from stream_norm.text.masks import Masks
from stream_norm.text.plain import PlainPost, is_plain
from stream_norm.text.pseudonyms import PSEUDONYM, Pseudonyms
from stream_norm.text.shapes import LOWER
from stream_norm.text.tokens import Span
from stream_norm.words.selection import Selection
from stream_norm.words.word_types import WordTypes

if TYPE_CHECKING:
    import pyarrow

MAX_CHARACTERS: Final = 100_000
_DEFAULT_MASKS: Final = Masks()


class Normalizer:
    """Masks posts and normalizes their words. Without a pack only overrides change words.

    The same post always gives the same result. One instance may be shared between threads.
    """

    def __init__(
        self,
        pack: Pack | None,
        *,
        guards: bool = True,
        masks: Masks = _DEFAULT_MASKS,
        overrides: Mapping[str, str] | None = None,
        names: Names = (),
        min_confidence: float | None = None,
        categories: Iterable[str] = CATEGORIES,
        max_characters: int = MAX_CHARACTERS,
        romanize: bool = False,
        hashtags: str = "keep",
        pseudonym_key: str | None = None,
    ) -> None:
        if hashtags not in ("keep", "split"):
            raise SettingsError(f"hashtags is {hashtags!r}: give 'keep' or 'split'")
        self.has_pseudonyms = PSEUDONYM in (masks.user or "")
        if self.has_pseudonyms and not pseudonym_key:
            raise SettingsError(f"the mask for users holds {PSEUDONYM}, so give a pseudonym_key")
        if min_confidence is not None and not 0 <= min_confidence <= 1:
            raise SettingsError(f"min_confidence is {min_confidence}: give a value from 0 to 1")
        overrides = overrides or {}
        if blank := [key for key, standard in overrides.items() if not standard.strip()]:
            raise SettingsError(f"the override for {blank[0]!r} is blank: a word cannot be removed")
        self.pack = pack
        self.lang = None if pack is None else pack.lang
        self.version = None if pack is None else pack.version
        words = None if pack is None else WordTypes(pack, bool(guards), overrides)
        if min_confidence is None:
            min_confidence = words.guards.min_confidence if words else 0.0
        calibration = {} if pack is None else pack.context.calibration
        selection = Selection(float(min_confidence), read_categories(categories), calibration)
        self.editor = Editor(words, masks, selection, bool(romanize))
        keyed = {word_key(key): standard for key, standard in overrides.items()}
        self.names = name_list(names)
        self.editor.use_lists(self.names, keyed)
        if pack is not None:
            warn_if_uncompiled()
        self._max_characters = max_characters
        self._keeps_links = masks.url is None
        self._hashtags = HashtagFinder(pack)
        self._splits_hashtags = hashtags == "split"
        self._pseudonyms = Pseudonyms(pseudonym_key or "")
        self._is_editor_enough = not (self._splits_hashtags or self.has_pseudonyms)
        self._reload: partial[Normalizer] | None = None

    @classmethod
    def load(
        cls, lang: str | None = None, *, pack: Path | str | None = None, **options: Any
    ) -> "Normalizer":
        """Load the shipped pack for `lang`, or the one in the folder `pack`.

        `options` are the keyword arguments of the constructor.
        """
        if pack is None and lang is None:
            raise PackError("give a language, such as 'en', or the folder of a pack")
        if isinstance(options.get("names"), Iterator):
            options["names"] = list(options["names"])
        loaded = load_pack(shipped_pack(lang or "") if pack is None else Path(pack))
        normalizer = cls(loaded, **options)
        normalizer._reload = partial(cls.load, lang, pack=pack and Path(pack).resolve(), **options)
        return normalizer

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads the pack for itself."""
        if self._reload is None:
            raise TypeError("only a Normalizer made by Normalizer.load can be pickled")
        return self._reload, ()

    def normalize(self, text: str, spans: Sequence[Span] = ()) -> Result:
        """Normalize one post. `spans` are users and links that its feed has marked."""
        if type(text) is not str or len(text) > self._max_characters:
            text = self._checked(text)
        if self._is_editor_enough and is_plain(text):
            return self.editor.normalize(text, spans)
        return self.normalize_with_hashtags(text, spans)[0]

    def normalize_with_hashtags(
        self, text: str, spans: Sequence[Span] = (), accounts: Mapping[str, str] | None = None
    ) -> tuple[Result, list[Hashtag]]:
        """`accounts` gives the ids to make pseudonyms of, by handle in lower case with no `@`."""
        if type(text) is not str or len(text) > self._max_characters:
            text = self._checked(text)
        if is_plain(text):
            plain, post = None, self.editor.read_text(text, spans)
        else:
            plain = PlainPost(text, spans, self._keeps_links)
            post = self.editor.read_text(plain.text, plain.spans)
        edits, hashtags = self.editor.edits(post), self._hashtags.find(post)
        if self._splits_hashtags:
            edits = with_split_tags(post, hashtags, edits)
        if self.has_pseudonyms:
            edits = self._pseudonyms.filled(post.text, edits, accounts or {})
        if plain is not None:
            edits = plain.source_edits(edits)
        return new_result((apply_edits(text, edits) if edits else text, edits)), hashtags

    def split_hashtag(self, tag: str) -> str:
        """`best day ever` for `#BestDayEver`. With no pack, only capitals and digits part words."""
        return self._hashtags.split(self._checked(tag)).words

    def normalize_column(
        self, texts: Any, *, detailed: bool = False
    ) -> "pyarrow.Array | pyarrow.ChunkedArray":
        """Normalize an Arrow column of strings, or a series of pandas or Polars. Nulls stay null.

        `detailed` gives a column of structs, with the `text`, `edits` and `hashtags` of a record.
        """
        from stream_norm.columns.normalizing import normalize_in_detail, normalize_texts

        if detailed:
            return normalize_in_detail(texts, self.normalize_with_hashtags)
        return normalize_texts(texts, self.normalize)

    def normalize_batch(self, texts: Iterable[str]) -> list[Result]:
        if isinstance(texts, str):
            raise TypeError("normalize_batch takes several posts; use normalize for one")
        return list(map(self.normalize, texts))

    def normalize_tokens(self, tokens: Iterable[str]) -> list[str]:
        """One result for each token, with no masking. The later tokens of a merge are empty."""
        if isinstance(tokens, str):
            raise TypeError("normalize_tokens takes a post's tokens; use normalize for its text")
        tokens = list(map(self._checked, tokens))
        self._checked(" ".join(tokens))
        post = self.editor.read_tokens(tokens)
        starts = list(accumulate([len(token) + 1 for token in tokens], initial=0))
        return apply_to_tokens(tokens, starts, self.editor.edits(post))

    def explain(self, text: str) -> Explanation:
        """The result of `normalize`, with the options that each word had."""
        plain = PlainPost(self._checked(text), (), self._keeps_links)
        steps = []
        for step in explain(plain.text, self.editor).steps:
            start, end = plain.source_range(step.start, step.end)
            steps.append(step._replace(start=start, end=end))
        return Explanation(self.normalize(text).text, steps)

    def unknown_words(self, text: str, spans: Sequence[Span] = ()) -> tuple[list[str], int]:
        """The non-standard words that have no likely change, and the count of all words.

        Capitalised words are taken for names, and left out, as are those that are listed to stay.
        """
        plain = PlainPost(self._checked(text), spans, self._keeps_links)
        post = self.editor.read_text(plain.text, plain.spans)
        words = [(number, unit) for number, unit in enumerate(post.units) if unit.is_word]
        named = self._named_offsets(post)
        unknown = [
            post.key_at(number)
            for number, unit in words
            if not (unit.standard or unit.noisy or unit.shape != LOWER)
            if not (has_origin(unit.traits, SLANG) or post.starts[number] in named)
        ]
        return [key for key in unknown if not self._is_listed(key)], len(words)

    def _named_offsets(self, post: Post) -> set[int]:
        """Those in listed names, and where their misspellings start."""
        names = self.editor.names
        if names is None:
            return set()
        listed = {at for name in names.listed_in(post.text) for at in range(name.start, name.end)}
        return listed | {edit.start for edit in names.applied(post, [])}

    def _is_listed(self, key: str) -> bool:
        words = self.editor.words
        if words is None or words.is_overridden(key):
            return True
        entry = words.pack.lexicon.candidates(key)
        return any(one.text == key or one.method == "lexicon" for one in entry)

    def _checked(self, text: object) -> str:
        if not isinstance(text, str):
            raise TypeError(f"a post must be a str, not {type(text).__name__}")
        if len(text) > self._max_characters:
            raise BadInputError(too_long(text, self._max_characters))
        return str.__str__(text)


def too_long(text: str, max_characters: int) -> str:
    """The message that refuses a post past the limit."""
    return f"the post has {len(text):,} characters, and max_characters is {max_characters:,}"
