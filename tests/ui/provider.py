"""An OpenID Connect provider on loopback, whose sign-in page has a link for each account."""

import base64
import json
import secrets
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT, SECRET = "bidproof", "the-client-secret"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        if url.path == "/authorize":
            asked, links = dict(parse_qsl(url.query)), []
            for name, claims in server.accounts.items():
                server.codes[code := secrets.token_hex()] = {"sub": name, "nonce": asked["nonce"], **claims}
                back = f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"
                links.append(f'<p><a href="{back}">{name}</a>')
            self.reply("".join(links), "text/html")
        elif url.path == "/keys":
            self.reply(json.dumps({"keys": [server.key.as_dict(private=False)]}))
        else:
            paths = {"authorization_endpoint": "/authorize", "token_endpoint": "/token", "jwks_uri": "/keys"}
            self.reply(json.dumps({name: server.address + path for name, path in {"issuer": "", **paths}.items()}))

    def do_POST(self):
        server = self.server
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        assert self.headers["Authorization"] == "Basic " + base64.b64encode(f"{CLIENT}:{SECRET}".encode()).decode()
        now = int(time.time())
        claims = {"iss": server.address, "aud": CLIENT, "iat": now, "exp": now + 3600, **server.codes.pop(form["code"])}
        token = jwt.encode({"alg": "RS256", "kid": "only"}, claims, server.key)
        self.reply(json.dumps({"access_token": "unused", "token_type": "Bearer", "id_token": token}))

    def reply(self, body, kind="application/json"):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())


@contextmanager
def provider(accounts):
    """Yields the address of its metadata. `accounts` has the claims of each, by name."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.accounts, server.codes, server.key = accounts, {}, RSAKey.generate_key(2048, {"kid": "only"})
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"{server.address}/.well-known/openid-configuration"
        finally:
            server.shutdown()
