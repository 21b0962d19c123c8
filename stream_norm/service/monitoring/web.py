"""The web server: metrics, liveness, readiness and the page. No route changes anything."""

import base64
import hashlib
import ipaddress
import logging
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Final

import orjson
from aiohttp import web
from prometheus_client.aiohttp import make_aiohttp_handler

from stream_norm.errors import BadInputError
from stream_norm.service.monitoring.explainer import BusyError, Explainer
from stream_norm.service.monitoring.health import Health
from stream_norm.service.monitoring.listener import listen
from stream_norm.service.monitoring.metrics import Metrics

_PAGE: Final = Path(__file__).with_name("page.html")
_INLINE_CODE: Final = re.compile(r"<(script|style)>(.*?)</\1>", re.DOTALL)
_LARGEST_REQUEST_BYTES: Final = 2**16

logger = logging.getLogger(__name__)


class WebServer:
    def __init__(
        self,
        health: Health,
        metrics: Metrics,
        explainer: Explainer,
        status: Callable[[], dict[str, Any]],
    ) -> None:
        self._health, self._metrics, self._explainer = health, metrics, explainer
        self._status = status
        self._page = _PAGE.read_text(encoding="utf-8")
        self._on_loopback = True
        self._runner: web.AppRunner | None = None

    async def start(self, host: str, port: int | None) -> None:
        listener = listen(host, port)
        address, port = listener.getsockname()[:2]
        self._on_loopback = _is_loopback(address)
        application = web.Application(client_max_size=_LARGEST_REQUEST_BYTES)
        application.add_routes(
            [
                web.get("/metrics", make_aiohttp_handler(self._metrics.registry)),
                web.get("/live", self._live),
                web.get("/ready", self._ready),
                web.get("/", self._show_page),
                web.get("/status", self._show_status),
                web.post("/explain", self._explain),
            ]
        )
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.5)
        await self._runner.setup()
        site = web.SockSite(self._runner, listener)
        await site.start()
        logger.info("The page and the metrics are at %s", site.name)

    async def stop(self) -> None:
        runner, self._runner = self._runner, None
        if runner is not None:
            await runner.cleanup()

    async def _live(self, request: web.Request) -> web.Response:
        return _verdict(self._health.why_not_alive())

    async def _ready(self, request: web.Request) -> web.Response:
        return _verdict(self._health.why_not_ready())

    async def _show_page(self, request: web.Request) -> web.Response:
        self._check_host(request)
        headers = {"Content-Security-Policy": _content_policy(self._page)}
        return web.Response(text=self._page, content_type="text/html", headers=headers)

    async def _show_status(self, request: web.Request) -> web.Response:
        self._check_host(request)
        return _json(self._status())

    async def _explain(self, request: web.Request) -> web.Response:
        self._check_host(request)
        # Another site's page cannot send this type unasked.
        if request.content_type != "application/json":
            raise web.HTTPUnsupportedMediaType(text="send application/json")
        try:
            return _json(await self._explainer.explain(*_question(await request.read())))
        except BadInputError as error:
            raise web.HTTPBadRequest(text=str(error)) from error
        except BusyError as error:
            raise web.HTTPTooManyRequests(text=str(error)) from error
        except web.HTTPException:
            raise
        except Exception as error:
            # aiohttp would log the message, which may quote the text.
            logger.error("%s while explaining a text", type(error).__name__)
            raise web.HTTPInternalServerError(text=f"internal error: {error!r}") from error

    def _check_host(self, request: web.Request) -> None:
        """A site whose name resolves to loopback must not get to read the words of posts."""
        if self._on_loopback and not _is_loopback(request.url.host or ""):
            raise web.HTTPForbidden(text="open this page as localhost or 127.0.0.1")


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _question(body: bytes) -> tuple[str, str | None]:
    try:
        question = orjson.loads(body)
    except orjson.JSONDecodeError as error:
        raise BadInputError(f"the request is not valid JSON: {error}") from error
    match question:
        case {"text": str(text)} if isinstance(lang := question.get("lang"), str | None):
            return text, lang
    raise BadInputError('send {"text": "…"}, and if you like "lang": "en"')


def _verdict(problem: str | None) -> web.Response:
    return web.Response(status=503 if problem else 200, text=f"{problem or 'ok'}\n")


def _json(content: dict[str, Any]) -> web.Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    body = orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY)
    return web.Response(body=body, content_type="application/json", headers=headers)


def _content_policy(page: str) -> str:
    """Allow the page's own script and style, and nothing else."""
    rules = ["default-src 'none'", "connect-src 'self'", "img-src data:", "frame-ancestors 'none'"]
    for element, code in _INLINE_CODE.findall(page):
        digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
        rules.append(f"{element}-src 'sha256-{digest}'")
    return "; ".join(rules)
