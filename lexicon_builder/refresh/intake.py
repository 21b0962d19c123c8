"""Takes events into the window: one language, masked, and with an author."""

from collections import Counter
from enum import StrEnum

from lexicon_builder.refresh.options import Options
from lexicon_builder.refresh.window import RecentPost, Window
from stream_norm.errors import BadInputError
from stream_norm.feeds.envelopes import author_of
from stream_norm.feeds.items import Delete, Item
from stream_norm.languages.choice import decide_language
from stream_norm.normalizer import Normalizer
from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.settings import Settings
from stream_norm.text.masks import Masks

# Bounds the state. Mastodon, the most generous of the feeds, allows 500 by default.
_LONGEST_POST = 1_000
# Unlike `<user>`, these are still a handle, a link and an address when the post is read again.
_STAND_INS = Masks("@user", "https://example.com", "user@example.com", emoticon=None)
_PROBLEMS_SHOWN = 5


class Fate(StrEnum):
    TAKEN = "taken"
    DELETED = "deleted"
    REPEATED = "repeated, or past their author's share"
    FOREIGN = "in another language"
    ANONYMOUS = "with no author"
    TOO_LONG = "too long"
    UNREADABLE = "unreadable"


class Intake:
    def __init__(self, window: Window, settings: Settings, options: Options) -> None:
        self.counts: Counter[Fate] = Counter()
        self.problems: list[str] = []
        self._window = window
        self._options = options
        self._pipeline = Pipeline(settings)
        self._default_lang = settings.default_lang or options.lang
        self._masker = Normalizer(None, masks=_STAND_INS)

    def take_event(self, value: bytes, origin: str) -> None:
        try:
            items = self._pipeline.read(value)
        except BadInputError as error:
            items = [error]
        for item in items:
            self.take(item, origin)

    def take(self, item: Item, origin: str) -> None:
        window, options = self._window, self._options
        if isinstance(item, BadInputError):
            self.counts[Fate.UNREADABLE] += 1
            self.problems = [*self.problems, f"{origin}: {item}"][:_PROBLEMS_SHOWN]
        elif isinstance(item, Delete):
            self.counts[Fate.DELETED] += window.delete(window.hashed(item.id)) if item.id else 0
        elif len(item.text) > _LONGEST_POST:
            self.counts[Fate.TOO_LONG] += 1
        elif options.lang != decide_language(
            item.text, item.tags, self._pipeline.identifier, self._default_lang
        ):
            self.counts[Fate.FOREIGN] += 1
        elif (author := author_of(item, options.author_field)) or options.trust_anonymous:
            text = self._masker.normalize(item.text, item.spans).text
            post_id = window.hashed(item.id) if item.id else ""
            is_new = window.add(RecentPost(text, window.hashed(author or text), post_id))
            self.counts[Fate.TAKEN if is_new else Fate.REPEATED] += 1
        else:
            self.counts[Fate.ANONYMOUS] += 1

    @property
    def summary(self) -> str:
        counts = [f"{self.counts[fate]:,} {fate}" for fate in Fate if self.counts[fate]]
        return ", ".join(counts) or "none"

    def check(self) -> None:
        """Refuse input of which nothing could be used, for a cause that an option removes."""
        if self.counts[Fate.TAKEN] or self.counts[Fate.REPEATED]:
            return
        if self.counts[Fate.ANONYMOUS]:
            field = self._options.author_field
            where = f"has an author at {field!r}" if field else "names its author"
            raise BadInputError(
                f"no post {where}, so one spammer could pass for many people: name the field "
                "with --author-field, or give --trust-anonymous if you trust these posts"
            )
        if self.problems:
            raise BadInputError(f"no post could be read; {self.problems[0]}")
