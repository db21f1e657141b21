"""A mutating admission webhook on loopback, which the real API server calls.

with Webhook(plane, widgets, keeps("spec", "replicas")) as webhook:
    webhook.wait_until_called(lambda: widgets.patch("a", spec={}))
"""

import base64
import contextlib
import copy
import json
import secrets
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.lab import kinds
from tests.lab.waiting import wait_for


def keeps(*path):
    """A mutation that turns back every change of one field, which must exist."""

    def mutate(new, old):
        for key in path[:-1]:
            new, old = new[key], old[key]
        new[path[-1]] = old[path[-1]]

    return mutate


class Webhook:
    """`mutate(new, old)` edits `new` in place, for each update of `resource` in its namespace."""

    def __init__(self, plane, resource, mutate):
        self.calls = 0
        self._plane = plane
        self._resource = resource
        self._mutate = mutate

    def __enter__(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*self._plane.serving)
        with contextlib.ExitStack() as stack:
            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), _Handler))
            server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
            server.review = self._review
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            stack.callback(server.shutdown)
            configurations = self._plane.client().resource(kinds.MUTATING_WEBHOOK)
            name = f"lab-{secrets.token_hex(4)}"
            configurations.create(name, webhooks=[self._registration(server.server_port)])
            stack.callback(configurations.delete, name)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def wait_until_called(self, write):
        """The API server takes a moment to learn of a webhook. Repeats a harmless `write` until it has."""
        before = self.calls

        def calls_after_a_write():
            write()
            return self.calls

        wait_for(calls_after_a_write, lambda calls: calls > before, what="the API server to call the webhook")

    def _registration(self, port):
        kind, namespace = self._resource.kind, self._resource.namespace
        authority = base64.b64encode(self._plane.authority.certificate.read_bytes()).decode()
        rule = {"operations": ["UPDATE"], "apiGroups": [kind.group], "apiVersions": ["*"], "resources": [kind.plural]}
        return {
            "name": "policy.lab.test",
            "clientConfig": {"url": f"https://127.0.0.1:{port}/", "caBundle": authority},
            "rules": [rule],
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace} if namespace else {}},
            "sideEffects": "None",
            "admissionReviewVersions": ["v1"],
        }

    def _review(self, review):
        self.calls += 1
        request = review.pop("request")
        sent = request["object"]
        wanted = copy.deepcopy(sent)
        self._mutate(wanted, request["oldObject"])
        patch = [{"op": "remove", "path": f"/{key}"} for key in sent.keys() - wanted.keys()]
        patch += [
            {"op": "add", "path": f"/{key}", "value": wanted[key]} for key in wanted if wanted[key] != sent.get(key)
        ]
        response = {"uid": request["uid"], "allowed": True}
        if patch:
            response |= {"patchType": "JSONPatch", "patch": base64.b64encode(json.dumps(patch).encode()).decode()}
        return review | {"response": response}


class _NamedWebhook(Webhook):
    """It changes nothing. `name` is its name in the API server's metrics, and `settings` go into its registration."""

    def __init__(self, plane, resource, name, **settings):
        super().__init__(plane, resource, lambda new, old: None)
        self._settings = {"name": name, **settings}

    def _registration(self, port):
        return super()._registration(port) | self._settings


class UntrustedWebhook(_NamedWebhook):
    """It is registered without its certificate's authority, so each call fails as if the certificate had expired."""

    def _registration(self, port):
        return super()._registration(port) | {"clientConfig": {"url": f"https://127.0.0.1:{port}/"}}


class DenyingWebhook(_NamedWebhook):
    """It denies every update."""

    def _review(self, review):
        answer = super()._review(review)
        return answer | {"response": answer["response"] | {"allowed": False}}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(OSError):  # The API server was killed.
            super().handle()

    def do_POST(self):
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = json.dumps(self.server.review(review)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
