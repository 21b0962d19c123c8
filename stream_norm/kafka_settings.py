"""The settings of the Kafka service. Imports no Kafka library."""

import re
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FilePath,
    SecretStr,
    model_validator,
)

_TOPIC_NAME = re.compile(r"[A-Za-z0-9._-]{1,249}")
# Examples: kafka-1.internal:9092, 10.0.0.7:9092, [::1]:9092
_ADDRESS = re.compile(r"(?:[A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\]):(?P<port>[0-9]{1,5})")
# RFC 7628's keys and values. Example: logicalCluster=lkc-1,identityPoolId=pool-2
_EXTENSIONS = re.compile(r"[A-Za-z]+=[!-+\--~]+(?:, *[A-Za-z]+=[!-+\--~]+)*")
# Examples: tokens:fetch, company.kafka:Provider
_PYTHON_NAME = re.compile(r"\w+(?:\.\w+)*:\w+(?:\.\w+)*")

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")

_LOGIN_SETTINGS = ("sasl_username", "sasl_password", "sasl_password_file")
_OAUTH_SETTINGS = ("sasl_token_url", "sasl_scope", "sasl_token_provider", "sasl_extensions")
SASL_SETTINGS = _LOGIN_SETTINGS + _OAUTH_SETTINGS
SSL_SETTINGS = ("ssl_ca_file", "ssl_cert_file", "ssl_key_file", "ssl_key_password")


def _check_topic(name: str) -> str:
    if not _TOPIC_NAME.fullmatch(name) or name in {".", ".."}:
        raise ValueError("a topic name is 1 to 249 ASCII letters, digits, '.', '_' or '-'")
    return name


def _check_broker(broker: str) -> str:
    addresses = [address.strip() for address in broker.split(",")]
    for address in addresses:
        match = _ADDRESS.fullmatch(address)
        if not match or not 0 < int(match["port"]) < 65536:
            raise ValueError("write host:port, or several of them separated by commas")
    return ",".join(addresses)


def _check_optional_topic(name: str) -> str:
    return name and _check_topic(name)


def _check_token_url(url: str) -> str:
    parts = urlsplit(url)
    is_local = parts.scheme == "http" and parts.hostname in LOOPBACK_HOSTS
    if not (url.startswith("https://") or is_local) or not parts.hostname or "@" in parts.netloc:
        raise ValueError("write https://host/path, with no login in it; only loopback may use http")
    return url


def _matching(pattern: re.Pattern[str], advice: str) -> AfterValidator:
    def check(text: str) -> str:
        if not pattern.fullmatch(text):
            raise ValueError(advice)
        return text

    return AfterValidator(check)


_TokenUrl = Annotated[str, AfterValidator(_check_token_url)]
_PythonName = Annotated[str, _matching(_PYTHON_NAME, "write module:name")]
_Extensions = Annotated[str, _matching(_EXTENSIONS, "write name=value, separated by commas")]
TopicName = Annotated[str, AfterValidator(_check_topic)]
_EmptyIsUnset = BeforeValidator(lambda value: None if value == "" else value)
_AnyCase = BeforeValidator(lambda value: value.upper() if isinstance(value, str) else value)


class KafkaSettings(BaseModel):
    """Where the worker reads and writes. docs/deployment.md describes each field."""

    model_config = ConfigDict(hide_input_in_errors=True)

    broker: Annotated[str, AfterValidator(_check_broker)] = "127.0.0.1:9092"
    group: str = Field(default="stream-norm", min_length=1)
    input_topic: TopicName = "tweets.raw"
    output_topic: TopicName = "tweets.normalized"
    dead_letter_topic: TopicName = "tweets.dead"
    # Empty turns the fleet's lexicons off.
    lexicon_topic: Annotated[str, AfterValidator(_check_optional_topic)] = "tweets.lexicons"
    delivery: Literal["at_least_once", "exactly_once"] = "at_least_once"
    # Seconds. Readers wait this long for a worker that dies in a transaction. As in Kafka Streams.
    transaction_timeout: float = Field(default=10, ge=5, le=900)
    # Kafka's default bounds: group.min.session.timeout.ms and group.max.session.timeout.ms.
    session_timeout: float = Field(default=30, ge=6, le=1800)
    topic_partitions: int = Field(default=6, ge=1)
    # Just under Kafka's default max.message.bytes, 1,048,588, and Event Hubs' request, 1,046,528.
    max_message_bytes: int = Field(default=1_000_000, ge=10_000, le=50_000_000)
    # Seconds. A fetch costs as much CPU as dozens of posts, so a trickle is gathered this long.
    batch_wait: float = Field(default=0.01, ge=0, le=1)
    # Seconds. Event Hubs needs less than 240.
    idle_timeout: float = Field(default=180, ge=1, le=86_400)

    security_protocol: Annotated[
        Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"], _AnyCase
    ] = "PLAINTEXT"
    sasl_mechanism: Annotated[
        Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER"], _AnyCase
    ] = "PLAIN"
    sasl_username: Annotated[str | None, _EmptyIsUnset] = None
    sasl_password: Annotated[SecretStr | None, _EmptyIsUnset] = None
    sasl_password_file: Annotated[FilePath | None, _EmptyIsUnset] = None
    sasl_token_url: Annotated[_TokenUrl | None, _EmptyIsUnset] = None
    sasl_scope: Annotated[str | None, _EmptyIsUnset] = None
    sasl_token_provider: Annotated[_PythonName | None, _EmptyIsUnset] = None
    sasl_extensions: Annotated[_Extensions | None, _EmptyIsUnset] = None
    ssl_ca_file: Annotated[FilePath | None, _EmptyIsUnset] = None
    ssl_cert_file: Annotated[FilePath | None, _EmptyIsUnset] = None
    ssl_key_file: Annotated[FilePath | None, _EmptyIsUnset] = None
    ssl_key_password: Annotated[SecretStr | None, _EmptyIsUnset] = None

    mastodon_token: Annotated[SecretStr | None, _EmptyIsUnset] = None
    mastodon_token_file: Annotated[FilePath | None, _EmptyIsUnset] = None

    web_enabled: bool = True
    web_host: str = Field(default="127.0.0.1", min_length=1)
    # Unset takes the first free port from 6066, so that several workers can share a host.
    web_port: Annotated[Annotated[int, Field(ge=1, le=65535)] | None, _EmptyIsUnset] = None
    log_format: Literal["text", "json"] = "text"

    @property
    def broker_addresses(self) -> list[str]:
        return self.broker.split(",")

    @model_validator(mode="after")
    def _refuse_idle_security(self) -> Self:
        """Whoever sets one of these expects a protection that the protocol would not give."""
        for layer, names in (("SASL", SASL_SETTINGS), ("SSL", SSL_SETTINGS)):
            if (name := self._first_set(names)) and layer not in self.security_protocol:
                raise ValueError(
                    f"{name} is set, but security_protocol is {self.security_protocol}; "
                    f"choose one with {layer}, such as SASL_SSL"
                )
        return self

    @model_validator(mode="after")
    def _refuse_mixed_logins(self) -> Self:
        is_oauth = self.sasl_mechanism == "OAUTHBEARER"
        if not is_oauth and (name := self._first_set(_OAUTH_SETTINGS)):
            raise ValueError(f"{name} is set, but sasl_mechanism is not OAUTHBEARER")
        unused = self._first_set((*_LOGIN_SETTINGS, "sasl_token_url", "sasl_scope"))
        if self.sasl_token_provider and unused:
            raise ValueError(f"{unused} is set, but sasl_token_provider would not use it")
        has_tokens = self.sasl_token_url or self.sasl_token_provider
        if is_oauth and "SASL" in self.security_protocol and not has_tokens:
            raise ValueError("OAUTHBEARER needs sasl_token_url or sasl_token_provider")
        return self

    def _first_set(self, names: tuple[str, ...]) -> str | None:
        return next((name for name in names if getattr(self, name) is not None), None)

    @model_validator(mode="after")
    def _refuse_partial_credentials(self) -> Self:
        one_password = (self.sasl_password is None) != (self.sasl_password_file is None)
        has_login = self.sasl_token_provider or (self.sasl_username and one_password)
        if "SASL" in self.security_protocol and not has_login:
            raise ValueError(
                f"security_protocol {self.security_protocol} needs sasl_username, "
                "and either sasl_password or sasl_password_file"
            )
        if (self.ssl_key_file or self.ssl_key_password) and not self.ssl_cert_file:
            raise ValueError("ssl_key_file and ssl_key_password need ssl_cert_file")
        if self.mastodon_token and self.mastodon_token_file:
            raise ValueError("set mastodon_token or mastodon_token_file, and not both")
        return self

    @model_validator(mode="after")
    def _refuse_shared_topics(self) -> Self:
        for first, second in (
            ("output_topic", "input_topic"),
            ("dead_letter_topic", "input_topic"),
            ("dead_letter_topic", "output_topic"),
            ("lexicon_topic", "input_topic"),
            ("lexicon_topic", "output_topic"),
            ("lexicon_topic", "dead_letter_topic"),
        ):
            if getattr(self, first) == getattr(self, second):
                raise ValueError(
                    f"{first} and {second} are both {getattr(self, first)!r}; "
                    "give each a topic of its own"
                )
        return self
