"""What managed services ask of a client: tokens, small requests, and short idle times."""

import asyncio
import json
import random
import time

import pytest

from stream_norm.errors import SettingsError
from stream_norm.service.clients.publisher import Event, open_publisher
from stream_norm.service.errors import AccessError, BrokerUnreachableError, MissingTopicError
from stream_norm.service.kafka.cluster import connection_options, ensure_topics
from stream_norm.service.lexicons import fleet
from stream_norm.settings import Settings, load_settings
from tests.local_kafka.launcher import HOST, free_port
from tests.service.gateway import IDLE_SECONDS
from tests.service.harness import PARTITIONS, Harness, numbered, wait_for
from tests.service.managed_kafka import managed_kafka
from tests.service.oauth_server import CLIENT, LIFETIME_SECONDS, SCOPE, SECRET
from tests.service.packs import MARKER, marked_pack

NO_CLIENT = dict.fromkeys(["sasl_token_url", "sasl_username", "sasl_password", "sasl_scope"], "")


@pytest.fixture(scope="module")
def kafka(tmp_path_factory):
    with managed_kafka(tmp_path_factory.mktemp("managed")) as kafka:
        yield kafka


@pytest.fixture
def managed(kafka, harness):
    with Harness(kafka.open_address, harness.folder, True) as managed:
        managed.create_topic(managed.input)
        managed.settings |= {
            "broker": kafka.address,
            "security_protocol": "SASL_SSL",
            "ssl_ca_file": kafka.ca_file,
            "sasl_mechanism": "OAUTHBEARER",
            "sasl_token_url": f"{kafka.oauth.url}/token",
            "sasl_username": CLIENT,
            "sasl_password": SECRET,
            "sasl_scope": SCOPE,
            "sasl_extensions": "logicalCluster=lkc-1, identityPoolId=pool-2",
            "idle_timeout": 1,
        }
        yield managed


@pytest.mark.real_kafka
def test_worker_outlives_its_tokens_and_logs_none(kafka, managed, delivery):
    issued_before, sent = len(kafka.oauth.tokens), 0
    worker = managed.start_worker(delivery=delivery, options=["--loglevel", "debug"])
    managed.wait_for_log(worker, "Reading partitions")
    while len(kafka.oauth.tokens) < issued_before + 3:
        worker.check_running()
        managed.send(*numbered(range(sent, sent + 8)))
        sent += 8
    managed.wait_for_commit(sent)
    assert worker.stop() == 0
    wait_for(lambda: len(managed.output_numbers()) >= sent)
    assert managed.output_numbers() == list(range(sent))
    assert not [secret for secret in [*kafka.oauth.tokens, SECRET] if secret in worker.log]


@pytest.mark.real_kafka
def test_no_request_is_over_the_limit(kafka, managed):
    noise = b"noise:400000"
    managed.send(*({"value": noise, "partition": at % PARTITIONS} for at in range(24)))
    managed.start_worker()
    managed.wait_for_commit(24)
    assert len(managed.read(managed.output)) == 24

    settings, chance = Settings(**managed.settings), random.Random(0)
    with open_publisher(settings) as publish:
        events = [Event(b"%d" % at, b"skip" + b" " * chance.randrange(500_000)) for at in range(24)]
        assert len(set(publish(events))) == 24
    assert "Invalid receive" not in kafka.log_file.read_text()


@pytest.mark.real_kafka
def test_pack_reaches_a_worker_through_a_topic_that_the_service_accepts(kafka, managed):
    managed.settings |= NO_CLIENT | {"sasl_token_provider": "oauth_server:token_and_expiry"}
    marked_pack(managed.folder / "pack", "apple")
    result = managed.run("lexicon", "publish", managed.folder / "pack")
    assert (result.returncode, result.stderr) == (0, b"")
    config = managed.topic_config(managed.settings["lexicon_topic"])
    assert (config["cleanup.policy"], config["segment.bytes"]) == ("compact", "52428800")
    managed.send(json.dumps({"id": "1", "text": MARKER, "lang": "en"}))
    managed.start_worker("stream_norm")
    managed.wait_for_commit(1)
    assert json.loads(managed.read(managed.output)[0].value())["text"] == "apple"
    assert "Invalid receive" not in kafka.log_file.read_text()


@pytest.mark.real_kafka
def test_lexicon_topic_is_compacted_or_not_made_at_all(managed):
    plain, never = f"{managed.input}.policy-only", f"{managed.input}.no-settings"
    fleet.set_overrides(Settings(**managed.settings | {"lexicon_topic": plain}), "en", {"a": "b"})
    assert managed.topic_config(plain)["cleanup.policy"] == "compact"
    settings = Settings(**managed.settings | {"lexicon_topic": never})
    with pytest.raises(MissingTopicError, match="nothing may be set"):
        fleet.set_overrides(settings, "en", {"a": "b"})
    assert never not in managed.producer().list_topics(timeout=10).topics


@pytest.mark.real_kafka
def test_idle_connection_is_closed_before_the_gateway_forgets_it(kafka, managed):
    worker = managed.start_worker()
    managed.send(b"0")
    managed.wait_for_commit(1)
    swallowed = kafka.gateway.swallowed
    time.sleep(IDLE_SECONDS + 1)
    managed.send(b"1")
    managed.wait_for_commit(2)
    assert kafka.gateway.swallowed == swallowed
    assert worker.stop() == 0


@pytest.mark.real_kafka
def test_transactions_that_the_cluster_refuses_stop_the_start_with_the_cause(managed):
    worker = managed.start_worker(delivery="exactly_once", transaction_timeout=61)
    assert wait_for(worker.process.poll) == 1
    assert "Cannot start: cannot start a producer (InvalidTransactionTimeout" in worker.log
    assert "Traceback" not in worker.log


@pytest.mark.real_kafka
async def test_clients_of_a_process_share_a_token(kafka, managed):
    settings = Settings(**managed.settings | {"sasl_extensions": "fresh=cache"})
    issued_before, started = len(kafka.oauth.tokens), time.monotonic()
    await asyncio.gather(*(ensure_topics(settings, [managed.input]) for _ in range(10)))
    lifetimes = (time.monotonic() - started) / LIFETIME_SECONDS
    assert 1 <= len(kafka.oauth.tokens) - issued_before <= 1 + 2 * lifetimes


@pytest.mark.real_kafka
async def test_each_failure_to_get_in_is_named(kafka, managed):
    def provider(name):
        return NO_CLIENT | {"sasl_token_provider": name}

    def url(address):
        return {"sasl_token_url": address}

    working = provider("tests.service.oauth_server:Provider")
    await ensure_topics(Settings(**managed.settings | working), [managed.input])
    unnamed = kafka.oauth.url.replace(HOST, "localhost")
    for change, error, cause in [
        ({"sasl_password": "secret-of-another"}, AccessError, r"gives no token \(status 401"),
        ({"sasl_scope": "other"}, AccessError, "refuses the token .*insufficient_scope"),
        (url(f"{kafka.oauth.url}/moved"), AccessError, "status 302"),
        (url(f"{kafka.oauth.url}/other"), AccessError, "does not answer with an access_token"),
        (url(f"{unnamed}/token"), AccessError, "not trusted"),
        (url(f"{kafka.oauth.url}/busy"), BrokerUnreachableError, "status 503"),
        (url(f"http://{HOST}:{free_port()}"), BrokerUnreachableError, "does not answer"),
        (provider("os:getpid"), AccessError, "did not return a token"),
        (provider("math:sqrt"), BrokerUnreachableError, "math:sqrt failed: TypeError"),
    ]:
        with pytest.raises(error, match=cause) as refusal:
            await ensure_topics(Settings(**managed.settings | change), [managed.input])
        assert "secret-of" not in str(refusal.value)


@pytest.mark.any_broker
@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "needs sasl_token_url or sasl_token_provider"),
        ({"sasl_token_url": "https://localhost/token"}, "needs sasl_username"),
        ({"sasl_token_url": "http://login.example/token"}, "only loopback may use http"),
        ({"sasl_token_url": "https://me:secret@localhost/"}, "no login in it"),
        ({"sasl_token_provider": "tokens.py"}, "write module:name"),
        ({"sasl_token_provider": "no_such_module:token"}, "on PYTHONPATH"),
        ({"sasl_token_provider": "math:pi"}, "is no function"),
        ({"sasl_token_provider": "a:b", "sasl_password": "secret"}, "would not use it"),
        ({"sasl_token_provider": "a:b", "sasl_mechanism": "PLAIN"}, "is not OAUTHBEARER"),
        ({"sasl_token_provider": "a:b", "sasl_extensions": "cluster"}, "name=value"),
        ({"sasl_token_provider": "a:b", "security_protocol": "SSL"}, "choose one with SASL"),
    ],
)
def test_unusable_oauth_settings_are_refused_without_quoting_a_secret(settings, cause):
    oauth = {"security_protocol": "SASL_SSL", "sasl_mechanism": "oauthbearer"}
    with pytest.raises(SettingsError, match=cause) as refusal:
        connection_options(load_settings(**oauth | settings))
    assert "secret" not in str(refusal.value)
