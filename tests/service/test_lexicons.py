"""Lexicons change under running workers: by SIGHUP, and through the topic."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
from confluent_kafka.admin import AdminClient
from typer.testing import CliRunner

from stream_norm.cli.main import app
from stream_norm.pack.locations import shipped_pack
from stream_norm.pack.manifest import read_manifest
from stream_norm.service.clients.embedded_broker import embedded_broker
from stream_norm.service.errors import BrokerError
from stream_norm.service.lexicons import fleet, releases
from stream_norm.service.lexicons.messages import Release, Upload, WorkerStatus, Write
from stream_norm.service.lexicons.topic import LexiconTopic, open_topic
from stream_norm.settings import Settings
from tests.local_kafka.launcher import KafkaNode
from tests.service.harness import Harness, values, wait_for
from tests.service.packs import MARKER, marked_pack
from tests.service.web_client import metrics

SHIPPED = read_manifest(shipped_pack("en")).version


@pytest.fixture
def settings(harness, monkeypatch):
    harness.settings["lexicon_dir"] = harness.folder / "lexicons"
    for name, value in harness.settings.items():
        monkeypatch.setenv(f"STREAM_NORM_{name.upper()}", str(value))
    return Settings()


def lexicon(*arguments, status=0):
    result = CliRunner().invoke(app, ["lexicon", *map(str, arguments)])
    assert result.exit_code == status, result.output
    return result.output


def normalized(harness, text, lang="en"):
    count = len(harness.read(harness.input)) + 1
    harness.send(json.dumps({"id": "1", "text": text, "lang": lang}).encode())
    harness.wait_for_commit(count)
    record = json.loads(values(harness.read(harness.output))[-1])
    return record["text"], record["lexicon"]


def workers():
    return json.loads(lexicon("list", "--json"))["workers"]


def wait_for_version(accept):
    wait_for(lambda: [accept(worker["versions"]["en"]) for worker in workers()] == [True])


def write(settings, *writes):
    async def run():
        async with open_topic(settings, create=True) as topic:
            await topic.write(writes)

    asyncio.run(run())


def test_sighup_reloads_the_folder_and_broken_files_change_nothing(harness, settings):
    folder = settings.lexicon_dir / "en"
    worker = harness.start_worker("stream_norm", lexicon_topic="")
    harness.wait_for_log(worker, "Serving")

    def hang_up():
        count = worker.log.count("SIGHUP: read")
        worker.process.send_signal(signal.SIGHUP)
        harness.wait_for_log(worker, "SIGHUP: read", count + 1)

    version = marked_pack(folder, "apple")
    (folder / "overrides.tsv").write_text("u\tu\n")
    hang_up()
    good = normalized(harness, f"thank u {MARKER}")
    assert good[0] == "thank u apple"
    assert good[1].startswith(f"{version}+")

    (folder / "overrides.tsv").write_text("u\tyou all\n@bob\trobert\n")
    hang_up()
    assert "overrides.tsv, line 2" in worker.log
    assert metrics(harness.web_address(worker))["reload_failures_total"] == 1
    (folder / "overrides.tsv").unlink()
    (folder / "lexicon.tsv.gz").write_bytes(b"half")
    hang_up()
    assert "lexicon.tsv.gz does not match" in worker.log
    (folder / "manifest.json").write_text('{"format": 999}')
    hang_up()
    assert "pack format 999" in worker.log
    (folder / "manifest.json").unlink()
    hang_up()
    assert "manifest.json is missing" in worker.log
    assert normalized(harness, f"thank u {MARKER}") == good

    folder.rename(harness.folder / "removed")
    hang_up()
    assert normalized(harness, "thank u") == ("thank you", SHIPPED)


def test_sighup_during_the_imports_does_not_end_the_worker(harness, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, signal, sys\n"
        "def hang_up(event, arguments):\n"
        "    if event == 'import' and arguments[0] == 'stream_norm.errors':\n"
        "        print('hanging up')\n"
        "        os.kill(os.getpid(), signal.SIGHUP)\n"
        "sys.addaudithook(hang_up)\n"
    )
    command = [sys.executable, "-m", "faust", "-A", "stream_norm", "--help"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert b"hanging up" in subprocess.check_output(command, env=environment)


def test_importing_the_application_leaves_signals_alone(harness):
    code = "import signal; from stream_norm import app; print(signal.getsignal(signal.SIGHUP).name)"
    reset = "import signal; signal.signal(signal.SIGHUP, signal.SIG_DFL); "
    assert subprocess.check_output([sys.executable, "-c", reset + code]) == b"SIG_DFL\n"


def test_late_worker_gets_the_topic_first_and_follows_every_command(harness, settings):
    local = marked_pack(settings.lexicon_dir / "en", "pear")
    (settings.lexicon_dir / "en/overrides.tsv").write_text("brb\tfrom the file\n")
    published = marked_pack(harness.folder / "pack", "apple")
    assert published in lexicon("publish", harness.folder / "pack")
    lexicon("set", "brb", "from the topic")
    lexicon("set", "No Cap", "no lie")
    assert f"~ {MARKER}\tpear -> apple\n0 added, 1 changed" in lexicon("diff")
    harness.send(json.dumps({"id": "1", "text": f"{MARKER} brb no cap", "lang": "en"}).encode())
    worker = harness.start_worker("stream_norm")
    harness.wait_for_commit(1)
    [first] = map(json.loads, values(harness.read(harness.output)))
    assert first["text"] == "apple from the file no lie"
    assert first["lexicon"].startswith(f"{published}+")
    wait_for(lambda: f":{worker.process.pid}" in lexicon("list"))
    assert first["lexicon"] in lexicon("list")

    lexicon("keep", "u")
    lexicon("unset", "no cap")
    assert published in lexicon("rollback")
    wait_for_version(lambda version: version.startswith(local))
    assert normalized(harness, f"{MARKER} thank u no cap")[0] == "pear thank u no cap"

    assert "none can be rolled back" in lexicon("rollback", status=2)
    assert "no override of 'no cap'" in lexicon("unset", "no cap", status=2)
    assert worker.stop() == 0
    assert workers() == []
    assert "[ERROR]" not in worker.log


def test_worker_passes_over_what_it_cannot_read_and_forgets_the_dead(harness, settings):
    lexicon("set", "brb", "soon")
    lost = Release(id="a", lang="en", version="en-0", time=0, sha256="0", chunks=[(1, 7)])
    dead = WorkerStatus(name="dead", group="g", time=0, versions={}, problems=[])
    newer = Write("override/en/brb", b'{"format": 2}')
    write(settings, lost.write(), dead.write(), newer, Write("release/b", b"["), Write("x", b""))
    worker = harness.start_worker("stream_norm")
    text, version = normalized(harness, "brb")
    assert (text, version.partition("+")[0]) == ("soon", SHIPPED)
    assert "does not hold all of pack en-0" in worker.log
    assert "it has format 2" in wait_for(lambda: workers() and lexicon("list"))
    assert dead.key not in fleet.read_state(settings).entries


def test_names_of_the_folder_and_the_fleet_reload_and_explain_sees_them(harness, settings):
    file, local = harness.folder / "names.txt", settings.lexicon_dir / "names.txt"
    file.write_text("Haaland\nThx Ppl\n")
    assert "2 added" in lexicon("names", file)
    lexicon("set", "mä", "minä", "--lang", "fi")
    worker = harness.start_worker("stream_norm")
    text, first = normalized(harness, "thx ppl, haland is gr8")
    assert text == "thx ppl, Haaland is great"
    assert normalized(harness, "mä ja haland", "fi")[0] == "minä ja haland"
    explained = CliRunner().invoke(app, ["explain", "haland", "--lang", "en", "--fleet"]).stdout
    assert explained.endswith(f"{first}: Haaland\n")

    file.write_text("Haaland\n")
    assert "0 added, 1 removed" in lexicon("names", file)
    assert "Names: 1" in lexicon("list")
    wait_for_version(lambda version: version != first)
    local.parent.mkdir()
    for count, content in enumerate(["GR8\n", "@bob\n"], 1):
        local.write_text(content)
        worker.process.send_signal(signal.SIGHUP)
        harness.wait_for_log(worker, "SIGHUP: read", count)
        assert normalized(harness, "thx ppl, haland is gr8")[0] == "thanks people, Haaland is gr8"
    assert "names.txt, line 1: @bob is a handle" in worker.log


def test_concurrent_sets_keep_every_word(settings):
    words = [f"zq{letter}" for letter in "abcdef"]
    with ThreadPoolExecutor(len(words)) as pool:
        list(pool.map(lambda word: fleet.set_overrides(settings, "en", {word: "x"}), words))
    assert sorted(fleet.read_state(settings).overrides()["en"]) == words


def test_bad_requests_are_refused_and_reading_creates_no_topic(harness, settings):
    assert "is a handle" in lexicon("set", "@bob", "robert", status=2)
    assert "could never match" in lexicon("set", "caf&eacute; au", "fine", status=2)
    assert "--lang cannot be" in lexicon("set", "mä", "minä", "--lang", "finnish", status=2)
    assert "not a whole pack" in lexicon("publish", harness.folder, status=2)
    assert "none published" in lexicon("list")
    assert fleet.current_pack(settings, "en", harness.folder) == (shipped_pack("en"), {})
    assert settings.lexicon_topic not in harness.producer().list_topics(timeout=10).topics


def test_interrupted_publish_changes_nothing_and_is_cleared_away(harness, settings, monkeypatch):
    version = marked_pack(harness.folder / "pack", "apple")
    real_write = LexiconTopic.write

    async def die_before_the_release(topic, writes):
        writes = list(writes)
        if writes[0].key.startswith("release/"):
            raise BrokerError("killed")
        return await real_write(topic, writes)

    with monkeypatch.context() as patch:
        patch.setattr(LexiconTopic, "write", die_before_the_release)
        lexicon("publish", harness.folder / "pack", status=2)
    assert fleet.current_pack(settings, "en", harness.folder)[0] == shipped_pack("en")

    monkeypatch.setattr(releases, "ABANDONED_SECONDS", 0)
    fleet.publish_pack(settings, harness.folder / "pack")
    fleet.publish_pack(settings, harness.folder / "pack")
    assert read_manifest(fleet.current_pack(settings, "en", harness.folder)[0]).version == version
    state = fleet.read_state(settings)
    assert [one.id for one in state.all(Upload)] == [one.id for one in state.all(Release)]
    assert len(state.all(Release)) == 1


@pytest.mark.real_kafka
def test_only_the_newest_packs_keep_their_keys(harness, settings, monkeypatch):
    monkeypatch.setattr(releases, "KEPT_RELEASES", 2)
    versions = []
    for word in ("apple", "pear", "plum"):
        marked_pack(harness.folder / word, word)
        versions.append(fleet.publish_pack(settings, harness.folder / word))
    assert fleet.roll_back(settings, "en") == (versions[2], versions[1])

    [left] = fleet.read_state(settings).all(Release)
    compacted = {one.key().decode(): one.value() for one in harness.read(settings.lexicon_topic)}
    assert {key.split("/")[1] for key, value in compacted.items() if value} == {left.id}
    assert harness.topic_config(settings.lexicon_topic)["cleanup.policy"] == "compact"


def test_rollback_withdraws_a_pack_that_was_published_twice(harness, settings):
    def release(name, version):
        fields = {"lang": "en", "version": version, "time": 0, "sha256": "0", "chunks": [(1, 0)]}
        return Release(id=name, **fields).write()

    write(settings, *map(release, "abcd", ["en-2", "en-1", "en-2", "en-2"]))
    assert fleet.roll_back(settings, "en") == ("en-2", "en-1")
    assert [one.id for one in fleet.read_state(settings).releases()["en"]] == ["b", "a"]


@pytest.mark.real_kafka
def test_publishers_side_by_side_leave_one_release_of_a_pack(harness, settings):
    version = marked_pack(harness.folder / "pack", "apple")
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: fleet.publish_pack(settings, harness.folder / "pack"), range(2)))
    assert [one.version for one in fleet.read_state(settings).all(Release)] == [version]


@pytest.mark.parametrize("max_message_bytes", [1_000_000, 10_000], ids=["one batch", "several"])
def test_file_of_overrides_goes_live_in_one_version(harness, settings, max_message_bytes):
    words = ["zq" + "".join(letters) for letters in product("bcdfghjklm", repeat=4)]
    file = harness.folder / "overrides.tsv"
    file.write_text("".join(f"{word}\t{word[2:]}\n" for word in words))
    worker = harness.start_worker("stream_norm")
    harness.wait_for_log(worker, "Reading partitions")
    arguments = "lexicon", "publish", file, "--lang", "en"
    assert harness.run(*arguments, max_message_bytes=max_message_bytes).returncode == 0
    wait_for_version(lambda version: "+" in version)
    assert normalized(harness, "zqbbbb zqmmmm")[0] == "bbbb mmmm"
    assert worker.log.count("Serving") == 2


@pytest.mark.real_kafka
def test_deleted_topic_comes_back_compacted_and_the_worker_keeps_its_lexicons(harness, settings):
    # Unlike the other tests' broker, this one creates a topic that is only asked about.
    with (
        KafkaNode(harness.folder / "kafka") as node,
        Harness(node.address, harness.folder, True) as own,
    ):
        settings = Settings(**own.settings)
        version = marked_pack(harness.folder / "pack", "apple")
        fleet.publish_pack(settings, harness.folder / "pack")
        fleet.set_overrides(settings, "en", {"zqa": "old", "zqb": "kept"})
        worker = own.start_worker("stream_norm")
        own.wait_for_log(worker, "Reading partitions")
        admin = AdminClient(own.client_options)
        admin.delete_topics([settings.lexicon_topic])[settings.lexicon_topic].result()
        own.wait_for_log(worker, f"this worker still serves {version}, en overrides (2)")
        assert own.topic_config(settings.lexicon_topic)["cleanup.policy"] == "compact"
        assert normalized(own, f"{MARKER} zqa zqb")[0] == "apple old kept"

        def problems():
            statuses = fleet.read_state(settings).all(WorkerStatus)
            return [status.problems for status in statuses]

        fleet.set_overrides(settings, "en", {"zqa": "new"})
        wait_for(lambda: "en overrides (1)" in str(problems()))
        assert normalized(own, f"{MARKER} zqa zqb")[0] == "apple new kept"
        fleet.publish_pack(settings, harness.folder / "pack")
        fleet.set_overrides(settings, "en", {"zqb": "kept"})
        wait_for(lambda: problems() == [[]])


@pytest.mark.real_kafka
def test_topic_of_one_partition_works_and_a_wrong_policy_is_named(harness, settings, caplog):
    harness.create_topic(settings.lexicon_topic, partitions=1)
    version = marked_pack(harness.folder / "pack", "apple")
    fleet.publish_pack(settings, harness.folder / "pack")
    assert read_manifest(fleet.current_pack(settings, "en", harness.folder)[0]).version == version
    assert "cleanup.policy=delete" in caplog.text


@pytest.mark.real_kafka
def test_worker_serves_without_a_topic_that_cannot_be_created(harness):
    worker = harness.start_worker("stream_norm", lexicon_topic=harness.input.replace(".", "_"))
    assert normalized(harness, "thank u") == ("thank you", SHIPPED)
    assert "Serving without the lexicon topic" in worker.log


def test_worker_that_follows_the_topic_stops_cleanly_with_the_broker_gone(harness):
    with embedded_broker() as address:
        worker = harness.start_worker("stream_norm", broker=address)
        harness.wait_for_log(worker, "Reading partitions")
    harness.wait_for_log(worker, "Unable connect")
    assert worker.stop() == 0
    assert "Traceback" not in worker.log
