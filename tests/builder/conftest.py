from itertools import product
from random import Random

import pytest

SUBJECTS = ["people", "we", "they", "friends", "teachers", "children", "parents", "doctors"]
VERBS = ["like", "want", "need", "found", "bought", "remember", "painted", "borrowed"]
OBJECTS = ["garden", "music", "picture", "bicycle", "window", "letter", "kitchen", "blanket"]
TIMES = ["today", "tomorrow", "tonight", "again", "please", "sometimes"]
NOISE = {"people": "ppl", "tomorrow": "tomorow", "picture": "pictre", "please": "pleeease"}
RECIPE = """
lang = "en"
raw = ["raw.txt"]
clean = ["clean.txt"]
gold = ["train.norm"]
held_out_posts = 50
dictionaries = ["words.txt"]
never = ["never.txt"]
embeddings = [{ corpus = "noisy", dimensions = 16 }, { corpus = "clean", model = "cbow" }]
cases = { "ppl like the garden" = "people like the garden" }

[spelling]
alphabet = "abcdefghijklmnopqrstuvwxyz"
vowels = "aeiou"
keyboard = ["qwertyuiop", "asdfghjkl", "zxcvbnm"]
"""


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """A recipe and a toy language, in which a third of some words are misspelled."""
    folder, random = tmp_path_factory.mktemp("data"), Random(0)
    sentences = list(product(SUBJECTS, VERBS, ["the"], OBJECTS, TIMES))
    random.shuffle(sentences)

    def noisy(words):
        return [NOISE.get(word, word) if random.random() < 0.33 else word for word in words]

    def norm(posts):
        rows = (zip(noisy(words), words, strict=True) for words in posts)
        return ["".join(f"{token}\t{gold}\n" for token, gold in post) for post in rows]

    private = ["@secret_handle we like the zorblax", "they like the zorblax http://t.co/private"]
    files = {
        "raw.txt": [" ".join(noisy(words)) for words in sentences[:1500]] + private,
        "clean.txt": [" ".join(words).capitalize() + "." for words in sentences[1500:2600]],
        "train.norm": norm(sentences[2600:2900]),
        "dev.norm": norm(sentences[2900:]),
        "words.txt": [*SUBJECTS, *VERBS, *OBJECTS, *TIMES, "the"],
        "never.txt": ["# A stand-in for an obscenity.", "pictur*"],
        "recipe.toml": [RECIPE],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n")
    return folder
