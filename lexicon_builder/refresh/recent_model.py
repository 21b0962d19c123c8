"""The small trigram model of recent posts, which a pack mixes into its own."""

from collections import Counter
from pathlib import Path

from lexicon_builder.language.kneser_ney import write_arpa
from lexicon_builder.refresh.window import RecentPost
from lexicon_builder.sources.preparation import as_symbols
from stream_norm.normalizer import Normalizer
from stream_norm.pack.language_model import END, START, UNKNOWN
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import word_key
from stream_norm.pack.vocabulary import RARITY
from stream_norm.text.edits import apply_edits
from stream_norm.text.tokens import WORD

# Under this many authors, few n-grams beyond the commonest have the support to stay.
LEAST_AUTHORS = 1_000
# A worker stands still while it parses ARPA, so the model is kept to a few megabytes.
_NEWEST_POSTS = 50_000


def write_recent_model(
    posts: list[RecentPost], pack: Pack, normalizer: Normalizer, least_authors: int, path: Path
) -> bool:
    """Train on the posts as normalized, over the words of the pack's own model and no others.

    All the posts of an author weigh 1 together, so each n-gram has `least_authors` behind it.
    Return False, and write nothing, if there are too few authors.
    """
    posts = posts[-_NEWEST_POSTS:]
    written = Counter(post.author for post in posts)
    if len(written) < LEAST_AUTHORS:
        return False

    def normalized(text: str) -> str:
        edits = normalizer.normalize(text).edits
        return apply_edits(text, [edit for edit in edits if edit.kind == WORD])

    lines = as_symbols([normalized(post.text) for post in posts], pack.spelling)
    weighed = (
        (word_key(line).split(), 1 / written[post.author])
        for line, post in zip(lines, posts, strict=True)
    )
    rarities = pack.vocabulary.table[:, RARITY]
    known = {word for word, number in pack.vocabulary.words.iteritems() if rarities[number]}
    write_arpa(weighed, sorted(known - {UNKNOWN, START, END}), least_authors, path)
    return True
