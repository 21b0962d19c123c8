from dataclasses import replace

import pytest

from lexicon_builder.refresh.changes import Change, changed_lexicon, with_entries
from lexicon_builder.refresh.learning import learn
from lexicon_builder.refresh.recent_words import RecentWords
from lexicon_builder.refresh.relatives import Relatives
from lexicon_builder.refresh.service import Lists
from lexicon_builder.refresh.state import State
from lexicon_builder.refresh.uses import Uses
from lexicon_builder.refresh.window import RecentPost, Window
from stream_norm import Normalizer
from stream_norm.names.name_list import NameList
from stream_norm.pack.lexicon import Candidate
from tests.refresh.feed import NOISY, posts_with


def findings(pack, folder, posts, overrides=None, withdrawn=(), names=()):
    window = Window(b"salt", 10_000)
    for text, author in posts:
        window.add(RecentPost(text, author))
    lists = Lists(overrides or {}, NameList(names))
    return learn(pack, lists, State(window, [], list(withdrawn)), 5, folder)


def crowd(word):
    return [(post, f"{word}-{number}") for number, post in enumerate(posts_with(word))]


def test_only_a_spelling_that_many_people_use_is_learned(pack, tmp_path):
    posts = [
        *crowd(NOISY),
        *[(post, "spammer") for post in posts_with("tmorwz")],
        *[(f"{'ha' * n} x see you tmmorwh night", str(n)) for n in range(1, 30)],
        *crowd("Tomorrwz"),
        *crowd("zibbly"),
        *crowd("tomorrowish"),
        *crowd("tmrwoz"),
        *crowd("tmrroq"),
        *crowd("tmwrrah"),
    ]
    found = findings(pack, tmp_path, posts, {"tmrwoz": "tmrwoz"}, ["tmrroq"], ["Tmwrrah"])

    assert [(one.noisy, one.after, one.kind) for one in found.changes] == [
        (NOISY, "tomorrow", "added")
    ]
    assert {one.noisy: one.reason for one in found.refusals} == {
        "tmorwz": "too few authors",
        "tmmorwh": "one template",
        "tomorrwz": "written like a name",
        "tomorrowish": "an inflection, a compound or a derived word",
        "tmrroq": "withdrawn by a rollback",
    }


def test_jargon_that_many_write_alike_is_left_and_a_common_slip_is_not(pack, tmp_path):
    before = Normalizer(pack)
    jargon, slip, stretched = "chickne", "tomorrwo", "foooood"
    frames = [
        "please {} the new build",
        "we {} it twice",
        "they will {} my branch",
        "can you {} it",
    ]
    posts = [
        f"{frame.format(jargon)} {end}" for frame in frames for end in ("today", "again", "now")
    ]
    crowds = [(post, post) for post in posts] + crowd(slip) + crowd(stretched)
    found = findings(pack, tmp_path, crowds)
    after = Normalizer(replace(pack, lexicon=changed_lexicon(pack.lexicon, found.changes)))

    assert [(one.noisy, one.kind) for one in found.changes] == [(jargon, "left")]
    assert found.refusals == []
    post = f"i like {jargon} and {stretched}"
    assert before.normalize(post).text == "i like chicken and food"
    assert after.normalize(post).text == f"i like {jargon} and food"
    assert after.explain(jargon).steps[0].reason == "learned to stay"
    assert after.unknown_words(jargon)[0] == []
    assert findings(after.pack, tmp_path, crowds).changes == []


def test_a_listed_word_is_left_only_once_it_is_written_like_a_name(pack, tmp_path):
    entries = {key: [Candidate("pretty", 0.99, "lexicon")] for key in ("zqpretti", "zqprty")}
    listed = replace(pack, lexicon=with_entries(pack.lexicon, entries))
    posts = [
        f"{start} for {word} {end}"
        for start in ("A vigil", "We want justice", "They march")
        for end in ("today", "and his family")
        for word in ("Zqpretti", "zqprty")
    ]
    crowds = [(post, post) for post in [*posts, "they shot zqpretti"]]
    changes = findings(listed, tmp_path, crowds).changes
    assert [(one.noisy, one.kind) for one in changes] == [("zqpretti", "left")]


def test_a_word_on_the_never_list_is_not_produced(pack, tmp_path):
    strict = replace(pack, guards=replace(pack.guards, never=["tomorrow"]))
    found = findings(strict, tmp_path, crowd(NOISY))
    assert (found.changes, found.refusals[0].reason) == ([], "forbidden by the guards")


def test_a_learned_entry_follows_the_evidence(pack, tmp_path):
    earlier = {NOISY: "timer", "zibbly": "zebra", "tmrroq": "tomorrow", "unheard0f": "unheard"}
    entries = [Change(noisy, None, word, Uses(), "") for noisy, word in earlier.items()]
    taught = replace(pack, lexicon=changed_lexicon(pack.lexicon, entries))
    found = findings(taught, tmp_path, crowd(NOISY) + crowd("zibbly") + crowd("tmrroq"))

    assert {one.noisy: one.kind for one in found.changes} == {NOISY: "changed", "zibbly": "dropped"}
    lexicon = changed_lexicon(taught.lexicon, found.changes)
    assert lexicon.entries.keys() - pack.lexicon.entries.keys() == earlier.keys() - {"zibbly"}


@pytest.mark.parametrize(
    ("noisy", "standard", "is_another_word"),
    [
        ("doggo", "dog", True),
        ("fugly", "ugly", True),
        ("hangry", "hungry", True),
        ("yeet", "yeets", True),
        ("yeeted", "yeeting", True),
        ("anyhuman", "anyone", True),
        ("terrif", "terrified", True),
        ("usgz", "using", False),
        ("amezn", "amazing", False),
        ("nighth", "night", False),
    ],
)
def test_relatives_are_not_spellings(pack, noisy, standard, is_another_word):
    relatives = Relatives(pack, RecentWords(pack, {}))
    found = relatives.are_related(noisy, standard) or relatives.are_minimal_pair(noisy, standard)
    assert found == is_another_word
