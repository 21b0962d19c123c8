"""Other tools for English posts, each as a function of one post. None of them downloads."""

from collections.abc import Callable
from contextlib import chdir
from importlib.resources import files
from tempfile import TemporaryDirectory

from ekphrasis.classes.preprocessor import TextPreProcessor
from ekphrasis.classes.tokenizer import SocialTokenizer
from ekphrasis.dicts.emoticons import emoticons
from symspellpy import SymSpell, Verbosity


def ekphrasis_with_slang() -> Callable[[str], object]:
    # Importing the slang list writes a file in the working folder.
    with TemporaryDirectory() as folder, chdir(folder):
        from ekphrasis.dicts.noslang.slangdict import slangdict
    # Any other mode downloads word statistics, for a spelling corrector.
    processor = TextPreProcessor(
        mode="fast",
        normalize=["url", "email", "user"],
        tokenizer=SocialTokenizer(lowercase=True).tokenize,
        dicts=[emoticons, slangdict],
    )
    return processor.pre_process_doc


def symspell_on_unknown_words() -> Callable[[str], object]:
    speller = SymSpell(max_dictionary_edit_distance=2)
    speller.load_dictionary(str(files("symspellpy") / "frequency_dictionary_en_82_765.txt"), 0, 1)
    known = speller.words

    def corrected(word: str) -> str:
        return speller.lookup(word, Verbosity.TOP, include_unknown=True)[0].term

    def correct(post: str) -> str:
        words = post.lower().split()
        return " ".join([corrected(w) if w not in known and w.isalpha() else w for w in words])

    return correct


PEERS = {
    "ekphrasis with its slang list": ekphrasis_with_slang,
    "symspellpy on unknown words": symspell_on_unknown_words,
}
