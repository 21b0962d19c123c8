"""From the bytes of one event to the bytes of its output records."""

from collections.abc import Callable, Sequence

from stream_norm.errors import BadInputError
from stream_norm.feeds.envelopes import EnvelopeReader, author_of, mentioned_accounts
from stream_norm.feeds.field_paths import FieldPaths, value_at
from stream_norm.feeds.items import Delete, FeedPost, Found, Item, Private
from stream_norm.feeds.parsing import (
    InexactNumberError,
    decode,
    may_be_rounded,
    parse,
    parse_exactly,
)
from stream_norm.feeds.records import delete_record, post_record
from stream_norm.languages.choice import decide_language
from stream_norm.normalizer import Normalizer
from stream_norm.pipeline.normalizers import Normalizers
from stream_norm.settings import Settings
from stream_norm.text.edits import Result
from stream_norm.text.pseudonyms import Pseudonyms


class BadPageError(BadInputError):
    """Some items of a page are bad. `records` holds the output of all the others."""

    def __init__(self, message: str, records: list[bytes]) -> None:
        super().__init__(message)
        self.records = records


def envelopes_from(settings: Settings) -> EnvelopeReader:
    paths = settings.text_field, settings.id_field, settings.lang_field, settings.created_at_field
    return EnvelopeReader(FieldPaths(*paths))


def describe_bad_items(problems: dict[int, str], total: int) -> str:
    """`problems` gives the cause for each bad item of a page, by its number from 1."""
    first = min(problems)
    summary = f"{len(problems)} of the page's {total} items cannot be used"
    return f"{summary}; item {first}: {problems[first]}"


def _needs_care(item: Found) -> bool:
    return isinstance(item, InexactNumberError | Private) or _is_account(item)


def _is_account(item: Found) -> bool:
    return isinstance(item, Delete) and item.id is None


class Pipeline:
    """Reads an event, decides its language, normalizes it and writes its records."""

    def __init__(self, settings: Settings, normalizers: Normalizers | None = None) -> None:
        self.normalizers = normalizers or Normalizers(settings)
        self.identifier = self.normalizers.identifier
        self.observer: Callable[[Normalizer, str, Result], None] | None = None
        self.private_posts = 0
        self._envelopes = envelopes_from(settings)
        self._is_plain_text = settings.input_format == "text"
        self._max_record_bytes = settings.max_record_bytes
        self._default_lang = settings.default_lang
        self._pass_through = settings.pass_through
        self._author_field = settings.author_field
        key = settings.pseudonym_key
        self._pseudonyms = None if key is None else Pseudonyms(key.get_secret_value())

    def preload(self) -> None:
        """Load every pack and the identifier now, rather than on first use."""
        self.normalizers.preload()
        self.identifier.preload()

    def process(self, value: bytes) -> list[bytes]:
        """One record for a post or a delete, several for a page, none for an event to skip."""
        items = self.read(value)
        if len(items) == 1:
            return [self.record(items[0])]
        records = []
        problems = {}
        for number, item in enumerate(items, 1):
            try:
                records.append(self.record(item))
            except BadInputError as error:
                problems[number] = str(error)
        if problems:
            raise BadPageError(describe_bad_items(problems, len(items)), records)
        return records

    def read(self, value: bytes) -> Sequence[Item]:
        """The posts and deletes in an event, before they are normalized."""
        if len(value) > self._max_record_bytes:
            raise BadInputError(
                f"the record has {len(value):,} bytes, "
                f"and max_record_bytes is {self._max_record_bytes:,}"
            )
        if self._is_plain_text:
            return [FeedPost(None, decode(value))]
        try:
            found = self._envelopes.read(parse(value))
            for item in found:
                if (type(item) is not FeedPost and _needs_care(item)) or (
                    self._pass_through and may_be_rounded(self._passed_fields(item))
                ):
                    break
            else:
                return found  # type: ignore[return-value]
        except InexactNumberError:
            pass
        found = self._envelopes.read(parse_exactly(decode(value)))
        items = [item for item in found if not isinstance(item, Private)]
        self.private_posts += len(found) - len(items)
        # With no key, no record has an author that a deleted account could be matched to.
        return items if self._pseudonyms else [one for one in items if not _is_account(one)]

    def record(self, item: Item) -> bytes:
        """The output record of one item that `read` gave."""
        if isinstance(item, FeedPost):
            lang = decide_language(item.text, item.tags, self.identifier, self._default_lang)
            normalizer = self.normalizers.for_language(lang)
            accounts = mentioned_accounts(item) if normalizer.has_pseudonyms else None
            result, hashtags = normalizer.normalize_with_hashtags(item.text, item.spans, accounts)
            author = self._pseudonyms and self._pseudonym(author_of(item, self._author_field))
            passed = self._passed_fields(item) if self._pass_through else None
            record = post_record(item, lang, normalizer.version, result, hashtags, author, passed)
            if self.observer is not None:
                self.observer(normalizer, item.text, result)
            return record
        if isinstance(item, Delete):
            return delete_record(item, self._pseudonym(item.author))
        raise item

    def _pseudonym(self, account: str | None) -> str | None:
        return self._pseudonyms.of(account) if self._pseudonyms and account else None

    def _passed_fields(self, item: Found) -> dict[str, object]:
        source = item.source if isinstance(item, FeedPost) else None
        values = ((path, value_at(source, path)) for path in self._pass_through)
        return {path: value for path, value in values if value is not None}
