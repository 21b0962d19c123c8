"""What ten times the input costs, and what text costs when the pack has seen none of its words."""

import gzip
import random
import subprocess
import sys
from functools import partial
from itertools import chain, islice
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from corpora import RECIPES, print_heading, print_row
from english_posts import read_tweets
from speed_options import option_parser
from timing import call_seconds, command_cost

from stream_norm import Normalizer
from stream_norm.overrides.file import read_overrides

BUILDER = str(Path(sys.executable).with_name("lexicon-builder"))
ROUNDS = 3
# About as many as a tweet has.
WORDS_A_POST = 15


def cold_seconds(posts):
    return min(call_seconds(Normalizer.load("en").normalize_batch, posts) for _ in range(ROUNDS))


def posts_seconds(tweets, count):
    return cold_seconds(tweets[:count])


def length_seconds(tweets, count, length):
    text = " ".join(tweets)
    return cold_seconds([text[at * length : (at + 1) * length] for at in range(count)])


def overrides_seconds(pack, tweets, count):
    """Reading the file, making a normalizer with it, and normalizing `tweets`."""

    def serve(path):
        Normalizer(pack, overrides=read_overrides(path, pack)).normalize_batch(tweets)

    with TemporaryDirectory() as folder:
        path = Path(folder, "overrides.tsv")
        words = unseen_words(pack, random_letters, count)
        path.write_text("".join(f"{word}\tword\n" for word in words), encoding="utf-8")
        return min(call_seconds(serve, path) for _ in range(ROUNDS))


def builder_seconds(data, tweets, count):
    """A whole build from `count` posts and as many clean sentences, with nothing cached."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        with gzip.open(data / "clean/en/tatoeba.txt.gz", "rt", encoding="utf-8") as sentences:
            (folder / "clean.txt").write_text("".join(islice(sentences, count)), encoding="utf-8")
        (folder / "raw.txt").write_text("\n".join(tweets[:count]), encoding="utf-8")
        # Sources of a fixed size are left out, because they would hide the growth.
        emptied = [f"{name} = []" for name in ("gold", "prose", "wordfreq", "foreign", "regional")]
        changes = ['raw = ["raw.txt"]', 'clean = ["clean.txt"]', "held_out_posts = 0", "cases = {}"]
        command = [BUILDER, "build", RECIPES.resolve() / "en.toml", "--data=.", "--out=pack"]
        command += [f"--set={change}" for change in chain(changes, emptied)]
        try:
            return command_cost(command, cwd=folder, capture_output=True, text=True).cpu
        except subprocess.CalledProcessError as error:
            sys.exit(f"The build from {count:,} posts failed:\n{error.stderr}")


def random_letters(targets, chance):
    return "".join(chance.choices(ascii_lowercase, k=chance.randint(4, 12)))


def misspelling(targets, chance):
    word = chance.choice(targets)
    at = chance.randrange(len(word))
    return word[:at] + chance.choice(ascii_lowercase) + word[at + chance.randrange(2) :]


def joined_words(targets, chance):
    return "".join(chance.choices(targets, k=3))


def unseen_words(pack, make, count):
    chance, targets = random.Random(0), [word for word in pack.targets if word.isalpha()]
    words = {}
    while len(words) < count:
        word = make(targets, chance)
        if word not in pack.vocabulary.words and word not in pack.lexicon.entries:
            words[word] = None
    return list(words)


def time_growth(data, pack, tweets, scale):
    long_posts, reading = round(20 * scale), tweets[:1000]
    trials = {
        "Posts": (partial(posts_seconds, tweets), 10_000 * scale),
        "Characters a post": (partial(length_seconds, tweets, 100 * long_posts), 100),
        "Characters a long post": (partial(length_seconds, tweets, long_posts), 10_000),
        "Overrides": (partial(overrides_seconds, pack, reading), 5000 * scale),
        "Posts in the builder's corpus": (partial(builder_seconds, data, tweets), 4000 * scale),
    }
    print_heading("What grows", "From", "To", "CPU s before", "CPU s after", "Ratio")
    for label, (seconds, size) in trials.items():
        small, large = round(size), 10 * round(size)
        before, after = seconds(small), seconds(large)
        print_row(
            label, f"{small:,}", f"{large:,}", f"{before:.3f}", f"{after:.3f}", after / before
        )


def time_unseen_words(pack, tweets, scale):
    count = round(500 * scale)
    texts = {"Real tweets": tweets[: round(25_000 * scale)]}
    makers = {"Random letters": random_letters, "Misspellings": misspelling}
    for label, make in (makers | {"Three words run together": joined_words}).items():
        words = unseen_words(pack, make, count * WORDS_A_POST)
        texts[f"{label}, all unseen"] = [" ".join(words[at::count]) for at in range(count)]
    print_heading("Text", "CPU µs a word", "CPU µs a post", "Cost a post ÷ real tweets")
    usual = None
    for label, posts in texts.items():
        microseconds = 1e6 * cold_seconds(posts)
        words, cost = sum(len(post.split()) for post in posts), microseconds / len(posts)
        usual = usual or cost
        print_row(label, microseconds / words, f"{cost:,.0f}", cost / usual)


def main():
    options = option_parser(__doc__).parse_args()
    tweets = read_tweets(options.data, round(100_000 * options.scale))
    pack = Normalizer.load("en").pack
    time_growth(options.data, pack, tweets, options.scale)
    time_unseen_words(pack, tweets, options.scale)


if __name__ == "__main__":
    main()
