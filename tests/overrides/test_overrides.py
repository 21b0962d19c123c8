import json
import subprocess
import sys
from pathlib import Path

import pytest

from stream_norm import Normalizer, apply_edits
from stream_norm.list_files import ListError
from stream_norm.overrides.file import read_overrides
from stream_norm.pack.locations import shipped_pack
from stream_norm.pack.pack import load_pack
from stream_norm.pipeline.normalizers import Normalizers
from stream_norm.settings import Settings


@pytest.fixture(scope="module")
def pack():
    return load_pack(shipped_pack("en"))


@pytest.fixture
def path(tmp_path):
    (tmp_path / "en").mkdir()
    return tmp_path / "en/overrides.tsv"


@pytest.mark.parametrize(
    "content",
    [
        "no cap\tno lie\nu\tu",
        "\ufeffno cap\tno lie\r\nu\tu\r\n",
        "no cap\tno lie\ru\tu\r",
        "# format: 1\n# a note\twith a tab\n#another\n\nno cap\tno lie\n\t\nu\tu\nu\tu\n",
        '"No Cap"\t"no lie"\t\t\n"U"\t"U"\t\t\n',
        " no\u00a0 cap \t\tno lie \nu\u200b\tu\n",
        "Slang\t\t\nNote\tStandard\tNoisy\nnew\tno lie\tno cap\n\tu\tu\n",
        "sep=;\nnoisy;standard\nno cap;no lie\nu;u\n",
        "no cap, no lie\nu, u\n",
    ],
)
def test_file_is_read_as_people_save_it(path, pack, content):
    path.write_bytes(content.encode())
    assert read_overrides(path, pack) == {"no cap": "no lie", "u": "u"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"@bob\trobert", "is a handle"),
        (b"see https://example.org\tlink", "is a link"),
        (b"#tbt\tthrowback", "is a hashtag"),
        (b":)\tsmile", "is an emoticon"),
        (b"caf&eacute; au\tfine", "could never match"),
        (b"a b c d e f g h i\tletters", "over 8 words"),
        (b"gr8 great", "stands alone"),
        (b"gr8\t", "stands alone"),
        (b"gr8\tgreat\tgrate", "3 cells"),
        (b'gr8\t"gre', "check its quotes"),
        (b"BRB\tlater", "line 1 maps it to 'soon'"),
        (b"caf\xe9\tcoffee", "not UTF-8"),
        (b"gr8\tgre\0\0", "control character"),
        (b"# format: 2", "upgrade stream-norm"),
    ],
)
def test_bad_line_is_refused_with_its_file_and_number(path, pack, line, cause):
    path.write_bytes(b"brb\tsoon\n" + line + b"\n")
    with pytest.raises(ListError, match=rf"overrides\.tsv, line 2: .*{cause}"):
        read_overrides(path, pack)


def test_version_names_the_overrides_by_content(path, pack, tmp_path):
    def version(content):
        path.write_text(content)
        return Normalizers(Settings(lexicon_dir=tmp_path)).for_language("en").version

    assert version("# none\n") == pack.version
    assert version("a\tb\nc\td\n") == version("C\td\na\tb") != version("a\tb\nc\te\n")


MARKED = {"gta 6": "GTA VI", "dr. pepper": "Dr Pepper", "&": "and", "24/7": "always", "c++": "cpp"}


@pytest.mark.parametrize("has_pack", [True, False])
@pytest.mark.parametrize(
    ("post", "result"),
    [
        ("is gta 6 out?", "is GTA VI out?"),
        ("(dr. pepper), 24/7", "(Dr Pepper), always"),
        ("this & that &amp; c++", "this and that and cpp"),
        ("zqa. Zqa zqb!", "one. Both!"),
        ("gta 6.5 gta 60 xgta 6 gta\n6 R&B", "gta 6.5 gta 60 xgta 6 gta\n6 R&B"),
        ("#gta 6 @gta 6 zqa_zqb `zqa & b` zqa-", "#gta 6 <user> 6 zqa_zqb `zqa & b` zqa-"),
    ],
)
def test_digits_and_punctuation_match_whole_with_or_without_a_pack(pack, has_pack, post, result):
    overrides = MARKED | {"zqa": "one", "zqa zqb": "both"}
    found = Normalizer(pack if has_pack else None, overrides=overrides).normalize(post)
    assert found.text == apply_edits(post, found.edits) == result


def test_a_kept_phrase_with_punctuation_keeps_its_words(pack):
    normalizer = Normalizer(pack, overrides={"ppl, ppl": "ppl, ppl"})
    assert normalizer.normalize("Ppl, ppl and the ppl").text == "Ppl, ppl and the people"


def test_file_serves_a_language_without_a_pack(tmp_path):
    (tmp_path / "fi").mkdir()
    (tmp_path / "fi/overrides.tsv").write_text("mä\tminä\n")
    normalizers = Normalizers(Settings(lexicon_dir=tmp_path))
    finnish, other = map(normalizers.for_language, ("fi", "sv"))
    assert finnish.normalize("Mä tulen @bob").text == "Minä tulen <user>"
    assert finnish.version.startswith("none+")
    assert (other.normalize("mä").text, other.version) == ("mä", None)
    assert "fi" not in normalizers.languages


def test_normalize_command_honours_the_lexicon_folder(path, pack, tmp_path, monkeypatch):
    path.write_text("u\tu\nno cap\tno lie\nb/c\tsince\n")
    monkeypatch.setenv("STREAM_NORM_LEXICON_DIR", str(tmp_path))
    command = [Path(sys.executable).with_name("stream-norm"), "normalize", "--format", "jsonl"]
    event = b'{"id": "1", "lang": "en", "text": "No cap, b/c thank u"}'
    record = json.loads(subprocess.check_output(command, input=event))
    assert record["text"] == "No lie, since thank u"
    assert record["lexicon"].startswith(f"{pack.version}+")
