"""TLS and SASL, for the worker, the command line and the refresh."""

import json

import pytest
from confluent_kafka import Consumer

from stream_norm.errors import SettingsError
from stream_norm.service.errors import AccessError, BrokerUnreachableError
from stream_norm.service.kafka.cluster import connection_options, ensure_topics
from stream_norm.settings import Settings, load_settings
from tests.service.harness import Harness, wait_for
from tests.service.secure_kafka import KEY_PASSWORD, PASSWORD, USER, secure_kafka


@pytest.fixture(scope="module")
def kafka(tmp_path_factory):
    with secure_kafka(tmp_path_factory.mktemp("secure")) as kafka:
        yield kafka


@pytest.fixture
def secured(kafka, harness):
    with Harness(kafka.addresses["PLAINTEXT"], harness.folder, True) as secured:
        yield secured


def credentials(kafka, protocol, mechanism="PLAIN"):
    settings = {"broker": kafka.addresses[protocol], "security_protocol": protocol}
    if "SSL" in protocol:
        settings["ssl_ca_file"] = kafka.folder / "ca.pem"
    if "SASL" in protocol:
        settings |= {"sasl_mechanism": mechanism, "sasl_username": USER, "sasl_password": PASSWORD}
    if protocol == "SSL":
        settings["ssl_cert_file"] = kafka.folder / "client.pem"
        settings["ssl_key_file"] = kafka.folder / "client.key"
        settings["ssl_key_password"] = KEY_PASSWORD
    return settings


@pytest.mark.real_kafka
@pytest.mark.parametrize(
    ("protocol", "mechanism"),
    [("SSL", None), ("SASL_SSL", "PLAIN"), ("SASL_PLAINTEXT", "SCRAM-SHA-256")],
)
def test_worker_gets_in_and_logs_no_secret_even_at_debug_level(kafka, secured, protocol, mechanism):
    secured.create_topic(secured.input)
    secured.send(b"private-words")
    settings = credentials(kafka, protocol, mechanism)
    worker = secured.start_worker(options=["--loglevel", "debug"], **settings)
    secured.wait_for_commit(1)
    assert worker.stop() == 0
    assert secured.read(secured.output)[0].value() == b"PRIVATE-WORDS"
    assert "secret-of" not in worker.log
    assert "private-words" not in worker.log.lower()


@pytest.mark.real_kafka
def test_every_client_gets_in_with_scram_over_tls_and_a_password_file(kafka, secured):
    (secured.folder / "password").write_text(f"{PASSWORD}\n")
    secured.settings |= credentials(kafka, "SASL_SSL", "SCRAM-SHA-512")
    secured.settings |= {"sasl_password": "", "sasl_password_file": secured.folder / "password"}

    def run(*arguments, **options):
        result = secured.run(*arguments, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout.decode()

    run("lexicon", "set", "zqxv", "apple")
    run("feed", "--lang", "en", given=b'thank u for the zqxv\n{"id": "2", "text": 7}\n')
    secured.start_worker("stream_norm")
    secured.wait_for_commit(2)
    record = json.loads(run("tail", "--from-beginning", "-n", "1"))
    assert record["text"] == "thank you for the apple"
    run("dead", "replay")
    run("refresh", "--trust-anonymous", program="lexicon-builder")
    group = f"{secured.settings['group']}.refresh.en"
    with Consumer(secured.client_options | {"group.id": group}) as observer:
        offsets = observer.committed(secured.partitions(secured.input))
    assert sum(max(0, entry.offset) for entry in offsets) == 3


@pytest.mark.real_kafka
def test_wrong_password_ends_the_worker_with_the_cause(kafka, secured):
    settings = credentials(kafka, "SASL_SSL") | {"sasl_password": "secret-of-another"}
    worker = secured.start_worker(**settings)
    assert wait_for(worker.process.poll) == 1
    assert "refuses this sasl_username and password" in worker.log
    assert "secret-of" not in worker.log
    assert "Traceback" not in worker.log


@pytest.mark.real_kafka
async def test_each_refusal_is_named(kafka):
    sasl, mutual = credentials(kafka, "SASL_SSL"), credentials(kafka, "SSL")
    unnamed = sasl["broker"].replace("127.0.0.1", "localhost")
    no_sasl = credentials(kafka, "SASL_PLAINTEXT") | {"broker": kafka.addresses["PLAINTEXT"]}
    no_certificate = mutual | {"ssl_cert_file": "", "ssl_key_file": "", "ssl_key_password": ""}
    for settings, error, cause in [
        (sasl | {"ssl_ca_file": kafka.folder / "other-ca.pem"}, AccessError, "not trusted"),
        (sasl | {"broker": unnamed}, AccessError, "not valid for 'localhost'"),
        (sasl | {"sasl_mechanism": "SCRAM-SHA-256"}, AccessError, "does not offer"),
        (sasl | {"sasl_mechanism": "SCRAM-SHA-512", "sasl_password": "x"}, AccessError, "refuses"),
        (no_sasl, AccessError, "does not expect SASL"),
        (mutual | {"ssl_key_password": ""}, SettingsError, "needs its ssl_key_password"),
        (no_certificate, BrokerUnreachableError, "ssl_cert_file"),
        ({"broker": sasl["broker"]}, BrokerUnreachableError, "security_protocol PLAINTEXT"),
    ]:
        with pytest.raises(error, match=cause):
            await ensure_topics(Settings(**settings), ["any"])


@pytest.mark.any_broker
@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"sasl_password": "secret"}, "sasl_password is set, but security_protocol is PLAINTEXT"),
        ({"ssl_ca_file": __file__}, "ssl_ca_file is set, but"),
        ({"security_protocol": "sasl_ssl", "sasl_password": "secret"}, "needs sasl_username"),
        ({"security_protocol": "SSL", "ssl_key_password": "secret"}, "need ssl_cert_file"),
        ({"security_protocol": "SSL", "ssl_ca_file": "missing.pem"}, "missing.pem"),
        ({"security_protocol": "SSL", "ssl_ca_file": __file__}, "no readable PEM"),
        ({"sasl_password": ["secret"]}, "sasl_password cannot be used"),
        ({"broker": "me:secret@127.0.0.1:9092"}, "broker cannot be used"),
    ],
)
def test_unsafe_or_partial_settings_are_refused_without_quoting_a_secret(settings, cause):
    with pytest.raises(SettingsError, match=cause) as refusal:
        connection_options(load_settings(**settings))
    assert "secret" not in str(refusal.value)
