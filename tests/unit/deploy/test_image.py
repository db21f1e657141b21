"""What can be told of the Dockerfile with no container engine."""

import json
import re
from importlib.metadata import requires

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from exporter.cli.parser import build_parser
from tests.lab.helm import ROOT, render

LAST_STAGE = (ROOT / "deploy/Dockerfile").read_text().rpartition("\nFROM ")[2]


def instruction(name):
    return re.search(f"^{name} (.*)", LAST_STAGE, re.MULTILINE)[1]


def test_every_package_in_the_image_is_pinned():
    pins = re.findall(r"^([\w.-]+)==", (ROOT / "requirements-dev.txt").read_text(), re.MULTILINE)
    needed, waiting = set(), ["reconcile-exporter"]
    while waiting:
        for requirement in map(Requirement, requires(waiting.pop()) or ()):
            name = canonicalize_name(requirement.name)
            if name not in needed and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
                needed.add(name)
                waiting.append(name)
    assert {"aiohttp", "yarl"} <= needed <= set(map(canonicalize_name, pins))


def test_the_user_is_one_that_run_as_non_root_accepts():
    assert int(instruction("USER").partition(":")[0]) > 0


def test_the_image_listens_where_the_chart_probes_it():
    (container,) = render().one("Deployment")["spec"]["template"]["spec"]["containers"]
    _, *fixed = json.loads(instruction("ENTRYPOINT"))
    for arguments in (fixed, [*fixed, *container["args"]]):
        address = build_parser().parse_args(arguments).listen_address
        assert (address.host, address.port) == ("", container["ports"][0]["containerPort"])


def test_the_build_context_holds_what_the_package_links_to():
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    kept = [ROOT / line[1:] for line in lines if line.startswith("!")]
    assert all(path.exists() for path in kept)
    targets = [path.resolve() for path in (ROOT / "exporter").rglob("*") if path.is_symlink()]
    assert [target for target in targets if not any(target.is_relative_to(path.resolve()) for path in kept)] == []
