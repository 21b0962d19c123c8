"""The small trigram model of recent posts, which a pack mixes into its own."""

from collections import Counter
from pathlib import Path

from lexicon_builder.language.kneser_ney import write_arpa
from lexicon_builder.refresh.window import RecentPost
from stream_norm.normalizer import Normalizer
from stream_norm.pack.language_model import END, START, UNKNOWN
from stream_norm.pack.pack import Pack
from stream_norm.pack.vocabulary import RARITY

# Under this many authors, few n-grams beyond the commonest have the support to stay.
LEAST_AUTHORS = 1_000
# A worker stands still while it parses ARPA, so the model is kept to a few megabytes.
_NEWEST_POSTS = 50_000
# Stands where the writer may have meant another word. No post is ever scored with it.
_DOUBT = "<doubt>"


def write_recent_model(
    posts: list[RecentPost], pack: Pack, normalizer: Normalizer, least_authors: int, path: Path
) -> bool:
    """Train on what is sure in the posts, over the words of the pack's own model and no others.

    All the posts of an author weigh 1 together, so each n-gram has `least_authors` behind it.
    Return False, and write nothing, if there are too few authors.
    """
    posts = posts[-_NEWEST_POSTS:]
    written = Counter(post.author for post in posts)
    if len(written) < LEAST_AUTHORS:
        return False

    weighed = ((_sure_symbols(post.text, normalizer), 1 / written[post.author]) for post in posts)
    rarities = pack.vocabulary.table[:, RARITY]
    known = {word for word, number in pack.vocabulary.words.iteritems() if rarities[number]}
    write_arpa(weighed, [_DOUBT, *sorted(known - {UNKNOWN, START, END})], least_authors, path)
    return True


def _sure_symbols(text: str, normalizer: Normalizer) -> list[str]:
    """A word that only its context can decide is left out, however it was decided.

    The model would otherwise learn the errors that were missed, and so miss more of them.
    """
    post = normalizer.editor.read_text(text, ())
    symbols = [
        _DOUBT if unit.ambiguous or unit.confusable else post.symbols_at(number)
        for number, unit in enumerate(post.units)
    ]
    return " ".join(symbols).split()
