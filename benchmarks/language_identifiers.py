"""Accuracy and cost of one language identifier on real posts, as a row of a Markdown table.

    python benchmarks/language_identifiers.py DATA_FOLDER stream-norm

The peers are not dependencies: install pycld2, py3langid, heliport or lingua-language-detector.
"""

import argparse
import gzip
import random
import resource
import time
from collections.abc import Callable
from pathlib import Path

from stream_norm.languages.guesser import telling_words
from stream_norm.languages.tags import language_code
from stream_norm.pipeline.normalizers import Normalizers
from stream_norm.settings import Settings

LANGUAGES = ("en", "de", "fr", "pt", "ar", "es", "it")
POSTS_PER_LANGUAGE = 1000
SHORT_POST_WORDS = 5

Identify = Callable[[str], str | None]


def load_cld2() -> Identify:
    import pycld2

    def identify(text: str) -> str | None:
        try:
            is_reliable, _, found = pycld2.detect(text, isPlainText=True)
        except pycld2.error:
            return None
        return found[0][1] if is_reliable and found[0][1] != "un" else None

    return identify


def load_py3langid() -> Identify:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    model = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

    def identify(text: str) -> str | None:
        lang, probability = model.classify(text)
        return lang if probability > 0.5 else None

    return identify


def load_heliport() -> Identify:
    import heliport

    return heliport.Identifier().identify


def load_lingua() -> Identify:
    from lingua import LanguageDetectorBuilder

    builder = LanguageDetectorBuilder.from_all_languages().with_minimum_relative_distance(0.1)
    model = builder.with_preloaded_language_models().build()
    return lambda text: (lang := model.detect_language_of(text)) and lang.iso_code_639_1.name


PEERS = {
    "cld2": load_cld2,
    "py3langid": load_py3langid,
    "heliport": load_heliport,
    "lingua": load_lingua,
}


def load(name: str) -> Identify:
    if name not in PEERS:
        return Normalizers(Settings()).identifier.identify
    peer = PEERS[name]()
    return lambda text: language_code(peer(" ".join(telling_words(text))) or "")


def sample_posts(data: Path) -> list[tuple[str, str]]:
    """A seeded reservoir sample, so that reading does not raise the peak memory."""
    chance = random.Random(2)
    posts = []
    for lang in LANGUAGES:
        sample: list[str] = []
        count = 0
        for path in sorted((data / "raw" / lang).glob("*.txt.gz")):
            with gzip.open(path, "rt", encoding="utf-8") as lines:
                for line in lines:
                    count += 1
                    if count <= POSTS_PER_LANGUAGE:
                        sample.append(line)
                    elif (place := chance.randrange(count)) < POSTS_PER_LANGUAGE:
                        sample[place] = line
        posts += [(lang, line.strip()) for line in sample]
    return posts


def shares(pairs: list[tuple[str, str | None]]) -> str:
    right = sum(found == lang for lang, found in pairs)
    unsure = sum(found is None for _, found in pairs)
    counts = (right, unsure, len(pairs) - right - unsure)
    return " / ".join(f"{100 * count / len(pairs):.1f}" for count in counts)


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("name", choices=["stream-norm", *PEERS])
    arguments = parser.parse_args()
    posts = sample_posts(arguments.data)

    memory, start = peak_megabytes(), time.process_time()
    identify = load(arguments.name)
    identify("the first post loads the model")
    loaded = time.process_time()
    pairs = [(lang, identify(text)) for lang, text in posts]
    cost = (time.process_time() - loaded) / len(posts)

    lengths = [len(telling_words(text)) for _, text in posts]
    short = [pair for pair, words in zip(pairs, lengths, strict=True) if words <= SHORT_POST_WORDS]
    print(
        f"| {arguments.name} | {shares(pairs)} | {shares(short)} | {cost * 1e6:.0f} "
        f"| {loaded - start:.2f} | {peak_megabytes() - memory:.0f} |"
    )


if __name__ == "__main__":
    main()
