"""Apache Kafka with a listener for each security protocol, and certificates made for it."""

from contextlib import contextmanager
from types import SimpleNamespace

import trustme
from confluent_kafka.admin import (
    AdminClient,
    ScramCredentialInfo,
    ScramMechanism,
    UserScramCredentialUpsertion,
)
from cryptography.hazmat.primitives import serialization

from tests.local_kafka.launcher import HOST, KafkaNode, free_port

USER, PASSWORD, KEY_PASSWORD = "writer", "secret-of-the-writer", "secret-of-the-key"
_LOGIN = "org.apache.kafka.common.security"


def _key(certificate, password=None):
    """Kafka reads keys only as PKCS #8."""
    key = serialization.load_pem_private_key(certificate.private_key_pem.bytes(), None)
    encryption = serialization.NoEncryption()
    if password:
        encryption = serialization.BestAvailableEncryption(password.encode())
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, encryption
    )


def write_key_store(authority, path):
    server = authority.issue_cert(HOST)
    path.write_bytes(_key(server) + server.cert_chain_pems[0].bytes())


def _write_certificates(folder):
    authority = trustme.CA()
    client = authority.issue_cert("client.example")
    authority.cert_pem.write_to_path(folder / "ca.pem")
    trustme.CA().cert_pem.write_to_path(folder / "other-ca.pem")
    write_key_store(authority, folder / "server.pem")
    client.cert_chain_pems[0].write_to_path(folder / "client.pem")
    (folder / "client.key").write_bytes(_key(client, KEY_PASSWORD))


@contextmanager
def secure_kafka(folder):
    """SSL wants a client certificate. SASL_PLAINTEXT offers only SCRAM-SHA-256."""
    _write_certificates(folder)
    node = KafkaNode(folder / "kafka")
    addresses = {name: f"{HOST}:{free_port()}" for name in ("SSL", "SASL_SSL", "SASL_PLAINTEXT")}
    addresses["PLAINTEXT"] = node.address
    listeners = ",".join(f"{name}://{address}" for name, address in addresses.items())
    scram = f"{_LOGIN}.scram.ScramLoginModule required;"
    node.properties = {
        "listeners": f"{listeners},CONTROLLER://{HOST}:{node.controller_port}",
        "advertised.listeners": listeners,
        "listener.security.protocol.map": ",".join(
            ["CONTROLLER:PLAINTEXT", *(f"{name}:{name}" for name in addresses)]
        ),
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": folder / "server.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": folder / "ca.pem",
        "listener.name.ssl.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-512",
        "listener.name.sasl_ssl.plain.sasl.jaas.config": (
            f'{_LOGIN}.plain.PlainLoginModule required user_{USER}="{PASSWORD}";'
        ),
        "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": scram,
        "listener.name.sasl_plaintext.sasl.enabled.mechanisms": "SCRAM-SHA-256",
        "listener.name.sasl_plaintext.scram-sha-256.sasl.jaas.config": scram,
    }
    with node:
        admin = AdminClient({"bootstrap.servers": node.address, "log_level": 0})
        for mechanism in (ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512):
            kind = ScramCredentialInfo(mechanism, 4096)
            change = UserScramCredentialUpsertion(USER, kind, PASSWORD.encode())
            admin.alter_user_scram_credentials([change])[USER].result()
        yield SimpleNamespace(addresses=addresses, folder=folder)
