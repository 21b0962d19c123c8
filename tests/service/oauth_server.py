"""An OAuth server for client credentials, whose unsigned tokens Apache Kafka can check."""

import base64
import json
import ssl
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote_plus

import trustme

from tests.local_kafka.launcher import HOST

CLIENT, SECRET, SCOPE = "stream norm", "secret-of:the+client", "kafka"
LIFETIME_SECONDS = 5


def make_token(scope=SCOPE):
    claims = {"sub": "client", "scope": scope, "exp": time.time() + LIFETIME_SECONDS}
    parts = [json.dumps(part).encode() for part in ({"alg": "none"}, claims)]
    return "".join(f"{base64.urlsafe_b64encode(part).decode().rstrip('=')}." for part in parts)


def token_and_expiry():
    """As the signer for Amazon MSK answers."""
    return make_token(), 0


class Provider:
    """As aiokafka's users write one."""

    async def token(self):
        return make_token()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        login = base64.b64decode(self.headers["Authorization"].removeprefix("Basic ")).decode()
        known = [*map(unquote_plus, login.split(":"))] == [CLIENT, SECRET]
        status = 200 if known and form["grant_type"] == ["client_credentials"] else 401
        self.send_response({"/busy": 503, "/moved": 302}.get(self.path, status))
        self.send_header("Location", "/token")
        self.end_headers()
        if self.path == "/token" and status == 200:
            self.server.tokens.append(make_token(form.get("scope", [""])[0]))
            answer = {"access_token": self.server.tokens[-1], "expires_in": LIFETIME_SECONDS}
            self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@contextmanager
def oauth_server(ca_file):
    """Serves TLS under a new authority, whose certificate it writes to `ca_file`."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.cert_pem.write_to_path(ca_file)
    authority.issue_cert(HOST).configure_cert(context)
    with ThreadingHTTPServer((HOST, 0), _Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.url = f"https://{HOST}:{server.server_port}"
        server.tokens, server.authority = [], authority
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
