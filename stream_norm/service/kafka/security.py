"""TLS and SASL: the clients' options, and the cause when a broker will not let a client in."""

import asyncio
import ssl
from functools import lru_cache
from pathlib import Path
from typing import Any

from aiokafka.conn import collect_hosts, create_conn
from aiokafka.errors import (
    IllegalSaslStateError,
    KafkaError,
    SaslAuthenticationFailed,
    UnsupportedSaslMechanismError,
)
from pydantic import SecretStr

from stream_norm.errors import SettingsError
from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.errors import AccessError, BrokerUnreachableError
from stream_norm.service.kafka.tokens import (
    ClientCredentials,
    ProvidedTokens,
    TokenError,
    TokenRefusedError,
)

_CONNECT_TIMEOUT_MS = 5000


def security_options(settings: KafkaSettings) -> dict[str, Any]:
    options: dict[str, Any] = {"security_protocol": settings.security_protocol}
    if "SSL" in settings.security_protocol:
        options["ssl_context"] = _tls_context(settings)
    if "SASL" in settings.security_protocol:
        options["sasl_mechanism"] = settings.sasl_mechanism
        if settings.sasl_mechanism == "OAUTHBEARER":
            options["sasl_oauth_token_provider"] = _tokens(settings)
        else:
            options["sasl_plain_username"] = settings.sasl_username
            options["sasl_plain_password"] = _password(settings)
    return options


async def check_access(settings: KafkaSettings) -> None:
    """Raise if a broker is there but admits no client. aiokafka would only log the cause."""
    options = security_options(settings)
    outcomes = await asyncio.gather(
        *(_connect(host, port, options) for host, port, _ in collect_hosts(settings.broker, False))
    )
    if None in outcomes:
        return
    for address, error in zip(settings.broker_addresses, outcomes, strict=True):
        if isinstance(error, TokenError):
            kind = AccessError if isinstance(error, TokenRefusedError) else BrokerUnreachableError
            raise kind(error.args[0]) from error
        if cause := _refusal(error, settings):
            raise AccessError(f"the broker at {address} {cause}") from error
    for address, error in zip(settings.broker_addresses, outcomes, strict=True):
        # A broker that is starting or stopping does this too.
        if isinstance(error, KafkaError | ssl.SSLError | ConnectionResetError):
            raise BrokerUnreachableError(
                f"{address} hangs up on a client with security_protocol "
                f"{settings.security_protocol}; check that, and whether it wants ssl_cert_file"
            ) from error


async def _connect(host: str, port: int, options: dict[str, Any]) -> Exception | None:
    try:
        connection = await create_conn(
            host, port, request_timeout_ms=_CONNECT_TIMEOUT_MS, **options
        )
    except (KafkaError, OSError) as error:
        return error
    connection.close()
    return None


def _refusal(error: Exception | None, settings: KafkaSettings) -> str | None:
    match error:
        case ssl.SSLCertVerificationError():
            return (
                f"has a certificate that is not trusted ({error.verify_message}); "
                "check ssl_ca_file and the host name"
            )
        case SaslAuthenticationFailed() if settings.sasl_mechanism == "OAUTHBEARER":
            return f"refuses the token ({error.args[0]}); check sasl_scope and sasl_extensions"
        case SaslAuthenticationFailed():
            return f"refuses this sasl_username and password under {settings.sasl_mechanism}"
        case UnsupportedSaslMechanismError():
            return f"does not offer sasl_mechanism {settings.sasl_mechanism}"
        case IllegalSaslStateError():
            return "does not expect SASL; check security_protocol"
    return None


def _tokens(settings: KafkaSettings) -> ProvidedTokens | ClientCredentials:
    if settings.sasl_token_provider:
        return _provided_tokens(settings.sasl_token_provider, settings.sasl_extensions)
    assert settings.sasl_token_url and settings.sasl_username
    return _client_credentials(
        settings.sasl_token_url,
        (settings.sasl_username, _password(settings)),
        settings.sasl_scope,
        settings.ssl_ca_file,
        settings.sasl_extensions,
    )


# These two are cached so that all the clients of a process share a token.
@lru_cache(maxsize=1)
def _provided_tokens(name: str, extensions: str | None) -> ProvidedTokens:
    return ProvidedTokens(name, _pairs(extensions))


@lru_cache(maxsize=1)
def _client_credentials(
    url: str, client: tuple[str, str], scope: str | None, ca: Path | None, extensions: str | None
) -> ClientCredentials:
    # The OAuth server often has a public certificate where the brokers have a private one.
    context = _trusting(ca)
    context.load_default_certs()
    return ClientCredentials(url, client, scope, context, _pairs(extensions))


def _pairs(extensions: str | None) -> dict[str, str]:
    return dict(pair.strip().split("=", 1) for pair in (extensions or "").split(",") if pair)


def _trusting(ca_file: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        raise SettingsError(
            f"ssl_ca_file {ca_file} is no readable PEM certificate: {error}"
        ) from error


def _tls_context(settings: KafkaSettings) -> ssl.SSLContext:
    context = _trusting(settings.ssl_ca_file)
    if settings.ssl_cert_file:
        secret = settings.ssl_key_password
        try:
            # Given no password at all, OpenSSL would ask for one on the terminal.
            password = secret.get_secret_value() if secret else ""
            context.load_cert_chain(settings.ssl_cert_file, settings.ssl_key_file, password)
        except OSError as error:
            raise SettingsError(
                f"cannot load ssl_cert_file {settings.ssl_cert_file} with its key ({error}); "
                "both must be PEM, and an encrypted ssl_key_file needs its ssl_key_password"
            ) from error
    return context


def _password(settings: KafkaSettings) -> str:
    return read_secret(settings, "sasl_password") or ""


def read_secret(settings: KafkaSettings, name: str) -> str | None:
    """The setting of this name, or else the content of the file in `<name>_file`."""
    secret: SecretStr | None = getattr(settings, name)
    path: Path | None = getattr(settings, f"{name}_file")
    if secret is not None or path is None:
        return None if secret is None else secret.get_secret_value()
    try:
        return path.read_text(encoding="utf-8-sig").rstrip("\r\n")
    except OSError as error:
        raise SettingsError(f"cannot read {name}_file {path}: {error.strerror}") from error
    except UnicodeDecodeError:
        # The decoder's error holds the file's bytes.
        raise SettingsError(f"{name}_file {path} is not UTF-8") from None
