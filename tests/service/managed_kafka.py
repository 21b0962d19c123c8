"""Apache Kafka with the limits of the managed services."""

from contextlib import contextmanager
from types import SimpleNamespace

from tests.local_kafka.launcher import HOST, KafkaNode, compile_plugin, free_port
from tests.service.gateway import gateway
from tests.service.oauth_server import SCOPE, oauth_server
from tests.service.secure_kafka import write_key_store

LARGEST_REQUEST_BYTES = 1_046_528


@contextmanager
def managed_kafka(folder):
    """`address` has TLS and OAUTHBEARER, behind a gateway. `open_address` is for the test."""
    node = KafkaNode(folder / "kafka", plugins=compile_plugin("ManagedPolicy.java", folder))
    inner, outer = free_port(), free_port()
    plain = f"PLAINTEXT://{node.address}"
    controller = f"CONTROLLER://{HOST}:{node.controller_port}"
    node.properties = {
        "listeners": f"{plain},SASL_SSL://{HOST}:{inner},{controller}",
        "advertised.listeners": f"{plain},SASL_SSL://{HOST}:{outer}",
        "listener.security.protocol.map": (
            "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL"
        ),
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": folder / "server.pem",
        "sasl.enabled.mechanisms": "OAUTHBEARER",
        "listener.name.sasl_ssl.oauthbearer.sasl.jaas.config": (
            "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required "
            f'unsecuredLoginStringClaim_sub="broker" unsecuredValidatorRequiredScope="{SCOPE}";'
        ),
        # With this set, a connection ends when its token does.
        "connections.max.reauth.ms": "60000",
        "socket.request.max.bytes": LARGEST_REQUEST_BYTES,
        "create.topic.policy.class.name": "ManagedPolicy",
        "transaction.max.timeout.ms": "60000",
    }
    with oauth_server(folder / "ca.pem") as oauth, gateway(outer, inner) as front:
        write_key_store(oauth.authority, folder / "server.pem")
        with node:
            yield SimpleNamespace(
                address=f"{HOST}:{outer}",
                open_address=node.address,
                ca_file=folder / "ca.pem",
                oauth=oauth,
                gateway=front,
                log_file=node.log_file,
            )
