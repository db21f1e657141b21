import json
from dataclasses import dataclass
from pathlib import Path

from tests.lab import kinds


def write(objects, name, numbers):
    """Changes one object once for each number, and returns the versions that this made."""
    return [objects.apply(name, spec={"n": number})["metadata"]["resourceVersion"] for number in numbers]


def requests_for(proxy, objects, *, watch):
    start = f"GET {objects.kind.path()}?"
    return [each for each in list(proxy.requests) if each.startswith(start) and ("watch=true" in each) == watch]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@dataclass
class Account:
    """A ServiceAccount that starts with no rights."""

    plane: object
    name: str

    def __post_init__(self):
        self.user = f"system:serviceaccount:default:{self.name}"
        self.token = self.plane.service_account_token(self.name)

    def grant(self, *arguments, **options):
        return self.plane.grant(self.user, *arguments, **options)

    def grant_crds(self):
        return self.grant([kinds.CRD.group])

    def may(self, path):
        return self.plane.client(token=self.token).serves(path)

    def kubeconfig(self, **options):
        return self.plane.kubeconfig(token=self.token, **options)


def with_cluster(kubeconfig, **settings):
    config = json.loads(kubeconfig.read_text())
    config["clusters"][0]["cluster"] |= {name.replace("_", "-"): value for name, value in settings.items()}
    kubeconfig.write_text(json.dumps(config))
    return kubeconfig
