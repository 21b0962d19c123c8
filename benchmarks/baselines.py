"""What a user could do without a pack, in the shape of a `Normalizer`."""

from pathlib import Path

import regex
from corpora import recipe_of
from symspellpy import SymSpell, Verbosity
from wordfreq import get_frequency_dict

from lexicon_builder.sources.dictionaries import Dictionaries, find_dictionary
from lexicon_builder.sources.labels import read_dictionaries
from stream_norm import Edit, Result, apply_edits
from stream_norm.pack.spelling import word_key
from stream_norm.text.shapes import follow, shape_of

WORD = regex.compile(r"(?<![^\s(\"“])\w+(?:['’/]\w+)*(?=[.,!?;:)\"”…،؟]*(?:\s|$))")
SYMSPELL_WORDS = 80_000


class WordByWord:
    def __init__(self, replaced):
        self._replaced = replaced

    def normalize(self, text):
        changes = [(match, self._replaced(match[0])) for match in WORD.finditer(text)]
        edits = [
            Edit(*match.span(), "word", match[0], to) for match, to in changes if to != match[0]
        ]
        return Result(apply_edits(text, edits), edits)


def dictionaries_of(data, lang):
    recipe = recipe_of(lang)
    return Dictionaries(
        find_dictionary(name, Path(data)) for name in recipe.dictionaries + recipe.regional
    )


def symspell(data, lang):
    """Each lower-case word that the recipe's dictionaries reject becomes the nearest common one."""
    status, speller = dictionaries_of(data, lang).status, SymSpell(2)
    for word, share in list(get_frequency_dict(lang).items())[:SYMSPELL_WORDS]:
        if len(word) > 1 and status(word):
            speller.create_dictionary_entry(word, int(share * 1e10))

    def replaced(word):
        if not word.isalpha() or word != word.lower() or status(word):
            return word
        return speller.lookup(word, Verbosity.TOP, include_unknown=True)[0].term

    return WordByWord(replaced)


def lookup(lang):
    """Each word of the recipe's own list becomes its commonest reading."""
    listed = read_dictionaries(recipe_of(lang).exceptions)

    def replaced(word):
        shares = listed.get(word_key(word))
        best = max(shares, key=shares.get) if shares else word_key(word)
        return word if best == word_key(word) else follow(word, shape_of(word), best)

    return WordByWord(replaced)
