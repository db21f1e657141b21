"""An OIDC issuer on loopback, whose tokens the real API server accepts. It takes each refresh token only once."""

import base64
import json
import secrets
import ssl
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from tests.lab import programs
from tests.lab.certificates import Authority

CLIENT, CLIENT_SECRET = "kubectl", "client-secret"


def _encoded(data):
    return base64.urlsafe_b64encode(data if isinstance(data, bytes) else json.dumps(data).encode()).decode().strip("=")


class Issuer(ThreadingHTTPServer):
    """`flags` make an API server trust it, and name its users `oidc:NAME`."""

    def __init__(self, directory):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.authority = Authority(directory)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*self.authority.server())
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"https://127.0.0.1:{self.server_address[1]}"
        self.flags = [
            f"--oidc-issuer-url={self.url}",
            f"--oidc-client-id={CLIENT}",
            f"--oidc-ca-file={self.authority.certificate}",
            "--oidc-username-prefix=oidc:",
        ]
        self._program, self._key = programs.find("openssl"), directory / "issuer.key"
        self._openssl("genrsa", "-out", self._key, "2048")
        modulus = bytes.fromhex(self._openssl("rsa", "-in", self._key, "-noout", "-modulus").decode().split("=")[1])
        self.public_key = {"kty": "RSA", "alg": "RS256", "use": "sig", "e": "AQAB", "n": _encoded(modulus)}
        # The user of each refresh token that is still good.
        self.valid = {}
        self.reset()

    def reset(self):
        self.refreshes = 0
        self.wants_client_in_form = False
        # Gets each grant once the old refresh token is spent, and may change it or hold it up.
        self.before_answer = lambda grant: None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def id_token(self, user, lifetime=3600):
        claims = {"iss": self.url, "aud": CLIENT, "sub": user, "exp": int(time.time()) + lifetime}
        signed = f"{_encoded({'alg': 'RS256'})}.{_encoded(claims)}"
        return f"{signed}.{_encoded(self._openssl('dgst', '-sha256', '-sign', self._key, stdin=signed.encode()))}"

    def refresh_token(self, user):
        token = f"refresh-{secrets.token_hex(8)}"
        self.valid[token] = user
        return token

    def log_in(self, user, lifetime=-60):
        """A kubeconfig's `user` section, by default with an ID token that has expired."""
        settings = {
            "idp-issuer-url": self.url,
            "idp-certificate-authority": str(self.authority.certificate),
            "client-id": CLIENT,
            "client-secret": CLIENT_SECRET,
            "id-token": self.id_token(user, lifetime),
            "refresh-token": self.refresh_token(user),
        }
        return {"auth-provider": {"name": "oidc", "config": settings}}

    def _openssl(self, *arguments, stdin=b""):
        return subprocess.run([self._program, *arguments], input=stdin, capture_output=True, check=True).stdout


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = self.server.url
        discovery = {"issuer": url, "jwks_uri": f"{url}/keys", "token_endpoint": f"{url}/token"}
        pages = {"/.well-known/openid-configuration": discovery, "/keys": {"keys": [self.server.public_key]}}
        # Like many websites, /website answers whatever is asked of it.
        self._answer(200 if self.path in pages or self.path.startswith("/website") else 404, pages.get(self.path))

    def do_POST(self):
        issuer = self.server
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if issuer.wants_client_in_form:
            client = f"{form.get('client_id')}:{form.get('client_secret')}"
        else:
            client = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic ")).decode()
        if client != f"{CLIENT}:{CLIENT_SECRET}":
            return self._answer(401, {"error": "invalid_client"})
        if form["grant_type"] != "refresh_token" or not (user := issuer.valid.pop(form["refresh_token"], None)):
            return self._answer(400, {"error": "invalid_grant", "error_description": form["refresh_token"]})
        issuer.refreshes += 1
        grant = {"access_token": "-", "id_token": issuer.id_token(user), "refresh_token": issuer.refresh_token(user)}
        issuer.before_answer(grant)
        return self._answer(200, grant)

    def _answer(self, status, content):
        body = json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        """Keeps the tests' output quiet."""
