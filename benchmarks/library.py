"""Posts per CPU second of the library, as a ratio to its peers in the same run.

The posts are those that each recipe holds out. Each round loads the pack anew, so caches are cold.
The last ratio is that of a second pass over the same posts, which no table of words could beat.
"""

from statistics import median

from corpora import held_out, print_heading, print_row
from nltk.tokenize import TweetTokenizer
from peers import PEERS
from speed_options import option_parser
from timing import call_seconds

from stream_norm import Normalizer
from stream_norm.pack.locations import shipped_languages

ROUNDS = 5


def one_by_one(function, posts):
    return [function(post) for post in posts]


def round_seconds(lang, posts):
    """Those of NLTK, `normalize_batch`, `normalize`, and `normalize_batch` a second time."""
    nltk = call_seconds(one_by_one, TweetTokenizer().tokenize, posts)
    batch = call_seconds(Normalizer.load(lang).normalize_batch, posts)
    normalizer = Normalizer.load(lang)
    single = call_seconds(one_by_one, normalizer.normalize, posts)
    return nltk, batch, single, call_seconds(normalizer.normalize_batch, posts)


def rates(lang, posts):
    rounds = [round_seconds(lang, posts) for _ in range(ROUNDS)]
    return [len(posts) / median(times) for times in zip(*rounds, strict=True)]


def compare_peers(posts, our_rate):
    print_heading("Peer, in English", "Posts per CPU s", "`normalize_batch` ÷ peer")
    for name, load in PEERS.items():
        function = load()
        seconds = median(call_seconds(one_by_one, function, posts) for _ in range(ROUNDS))
        print_row(name, f"{len(posts) / seconds:,.0f}", f"{our_rate * seconds / len(posts):.2f}")


def main():
    parser = option_parser(__doc__)
    parser.add_argument("languages", nargs="*", metavar="LANG")
    options = parser.parse_intermixed_args()
    print(f"\nPosts per CPU second, on held-out posts, with cold caches; the median of {ROUNDS}.")
    ours = "`normalize_batch`", "Ratio", "`normalize`", "Ratio", "Ratio, warm"
    print_heading("Language", "Posts", "NLTK", *ours)
    english = None
    for lang in options.languages or shipped_languages():
        posts = held_out(options.data, lang)[:: round(1 / options.scale)]
        nltk, batch, single, warm = rates(lang, posts)
        cells = [
            cell for rate in (batch, single) for cell in (f"{rate:,.0f}", f"{rate / nltk:.2f}")
        ]
        print_row(lang, f"{len(posts):,}", f"{nltk:,.0f}", *cells, f"{warm / nltk:.2f}")
        if lang == "en":
            english = posts, batch
    if english:
        compare_peers(*english)


if __name__ == "__main__":
    main()
