"""Tokens for SASL OAUTHBEARER: from an OAuth server, or from a provider that the user names."""

import asyncio
import base64
import inspect
import pkgutil
import ssl
import threading
import time
import urllib.request
from collections.abc import Callable
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote_plus, urlencode

import orjson
from aiokafka.abc import AbstractTokenProvider
from aiokafka.errors import KafkaConnectionError

from stream_norm.errors import SettingsError

_TIMEOUT_SECONDS = 10
# As Kafka's own client does, so that a session does not start on a token that is about to end.
_USED_LIFETIME = 0.8
# For a server that does not say.
_LIFETIME_SECONDS = 60
_REFUSED = range(300, 500)
_BUSY = (408, 429)


class TokenError(KafkaConnectionError):  # type: ignore[misc]
    """There is no token. aiokafka takes it for a connection that failed, and tries again."""


class TokenRefusedError(TokenError):
    """Trying again is unlikely to help."""


class _Tokens(AbstractTokenProvider):  # type: ignore[misc]
    def __init__(self, extensions: dict[str, str]) -> None:
        self._extensions = extensions

    def extensions(self) -> dict[str, str]:
        return self._extensions

    def forget(self) -> None:
        """A broker has refused the last token."""


class ProvidedTokens(_Tokens):
    """`name` leads to a function, or to a class or object with a method `token`."""

    def __init__(self, name: str, extensions: dict[str, str]) -> None:
        super().__init__(extensions)
        self._name = name
        try:
            found: Any = pkgutil.resolve_name(name)
            found = found() if inspect.isclass(found) else found
        except Exception as error:
            raise SettingsError(
                f"cannot load sasl_token_provider {name} ({error!r}); "
                "its module must be installed, or on PYTHONPATH"
            ) from error
        self._ask: Callable[[], Any] = getattr(found, "token", found)
        if not callable(self._ask):
            raise SettingsError(f"sasl_token_provider {name} is no function, and has no token()")
        if hasattr(found, "extensions"):
            self._extensions = found.extensions() | extensions

    async def token(self) -> str:
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                answer = await asyncio.to_thread(self._ask)
                answer = await answer if inspect.isawaitable(answer) else answer
        except Exception as error:
            raise TokenError(f"sasl_token_provider {self._name} failed: {error!r}") from error
        match answer:
            case str(token) | (str(token), *_) if token.strip():
                return token.strip()
        raise TokenRefusedError(f"sasl_token_provider {self._name} did not return a token as text")


class ClientCredentials(_Tokens):
    """The grant of RFC 6749, section 4.4. Every client and thread of a process may share one."""

    def __init__(
        self,
        url: str,
        client: tuple[str, str],
        scope: str | None,
        context: ssl.SSLContext,
        extensions: dict[str, str],
    ) -> None:
        super().__init__(extensions)
        form = {"grant_type": "client_credentials"} | ({"scope": scope} if scope else {})
        login = base64.b64encode(":".join(map(quote_plus, client)).encode()).decode()
        self._url, self._form = url, urlencode(form).encode()
        self._headers = {"Authorization": f"Basic {login}", "Accept": "application/json"}
        # Without TLS the server is on this machine, and no proxy may see the secret.
        proxies = urllib.request.ProxyHandler(None if url.startswith("https:") else {})
        tls = urllib.request.HTTPSHandler(context=context)
        self._opener = urllib.request.build_opener(proxies, tls, _NoRedirects)
        self._asking = threading.Lock()
        self._token, self._renew_at, self._ends_at = "", 0.0, 0.0

    async def token(self) -> str:
        return await asyncio.to_thread(self._current)

    def forget(self) -> None:
        self._renew_at = self._ends_at = 0.0

    def _current(self) -> str:
        with self._asking:
            if (now := time.time()) >= self._renew_at:
                try:
                    self._token, lifetime = self._ask()
                except TokenError:
                    if time.time() >= self._ends_at:
                        raise
                else:
                    self._renew_at, self._ends_at = now + _USED_LIFETIME * lifetime, now + lifetime
            return self._token

    def _ask(self) -> tuple[str, float]:
        server = f"sasl_token_url {self._url}"
        request = urllib.request.Request(self._url, self._form, self._headers)
        try:
            with self._opener.open(request, timeout=_TIMEOUT_SECONDS) as response:
                answer = orjson.loads(response.read())
            lifetime = float(answer.get("expires_in") or _LIFETIME_SECONDS)
            return answer["access_token"].strip(), lifetime
        except HTTPError as error:
            if error.code not in _REFUSED or error.code in _BUSY:
                raise TokenError(f"{server} answers with status {error.code}") from error
            raise TokenRefusedError(
                f"{server} gives no token (status {error.code}); "
                "check it, sasl_username, the password and sasl_scope"
            ) from error
        except (OSError, HTTPException) as error:
            if isinstance(reason := getattr(error, "reason", error), ssl.SSLCertVerificationError):
                raise TokenRefusedError(
                    f"{server} has a certificate that is not trusted ({reason.verify_message})"
                ) from error
            raise TokenError(f"{server} does not answer ({reason})") from error
        except (ValueError, TypeError, KeyError, AttributeError):
            # The error might quote a token.
            raise TokenRefusedError(f"{server} does not answer with an access_token") from None


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would hand the secret on to any other host."""

    def redirect_request(self, *_: object) -> None:
        return None
