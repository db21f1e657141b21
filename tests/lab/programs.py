"""Finds the real programs that the lab runs, fetching each one once into a cache."""

import fcntl
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.lab.waiting import LabError

DEFAULT_KUBERNETES_VERSION = "1.34.3"
HELM_3, HELM_4 = "3.19.0", "4.2.0"

CONDA_PACKAGES = {
    "etcd": "etcd==3.4.16",
    "helm": "kubernetes-helm=={helm}",
    "kube-apiserver": "kubernetes-server=={kubernetes}",
    "kube-controller-manager": "kubernetes-server=={kubernetes}",
    "kubectl": "kubernetes-client=={kubernetes}",
    "openssl": "openssl=3",
    "prometheus": "prometheus==2.34.0",
    "traefik": "traefik==3.7.1",
}

# conda-forge has none of these.
DEBIAN_PACKAGES = {
    "promtool": ("prometheus", "usr/bin/promtool"),
    "amtool": ("prometheus-alertmanager", "usr/bin/amtool"),
    "alertmanager": ("prometheus-alertmanager", "usr/bin/prometheus-alertmanager"),
}


def kubernetes_version():
    return os.environ.get("LAB_KUBERNETES_VERSION") or DEFAULT_KUBERNETES_VERSION


def kubernetes_minor():
    return int(kubernetes_version().split(".")[1])


def cache_directory():
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "reconcile-exporter-lab"


def find(name, *, kubernetes=None, helm=HELM_4):
    """The path of a program named in CONDA_PACKAGES or DEBIAN_PACKAGES."""
    if name in CONDA_PACKAGES:
        spec = CONDA_PACKAGES[name].format(kubernetes=kubernetes or kubernetes_version(), helm=helm)
        directory = re.sub("=+", "-", spec)
        return fetch_once(directory, lambda prefix: _install_from_conda(spec, prefix)) / "bin" / name
    package, path = DEBIAN_PACKAGES[name]
    if installed := shutil.which(name) or shutil.which(Path(path).name):
        return Path(installed)
    try:
        if name == "alertmanager":
            return fetch_once("debian-alertmanager", _unpack_alertmanager) / name
        return fetch_once(f"debian-{package}", lambda prefix: _unpack_from_debian(package, prefix)) / path
    except LabError as error:
        advice = f"install {name} from https://prometheus.io/download/ and put it on PATH"
        raise LabError(f"{advice}: Debian's package {package} could not be fetched ({error})") from None


def find_chromium():
    for name in ("chromium", "chromium-browser", "google-chrome"):
        if installed := shutil.which(name):
            return Path(installed)
    try:
        return fetch_once("debian-chromium", _unpack_chromium) / "chromium"
    except LabError as error:
        raise LabError(f"install Chromium and put it on PATH: Debian's could not be fetched ({error})") from None


def find_python(requirements):
    """The interpreter of a virtual environment that holds just the packages of this requirements file."""
    # An environment only links to its interpreter, so another Python needs another environment.
    contents = hashlib.sha256(requirements.read_bytes() + os.fsencode(Path(sys.executable).resolve())).hexdigest()
    name = f"{requirements.stem}-{contents[:12]}"
    return fetch_once(name, lambda prefix: _install_from_pypi(requirements, prefix)) / "bin/python"


def fetch_once(name, fill):
    """A cache directory that `fill` has completed, however many processes ask and whenever one was interrupted."""
    cache = cache_directory()
    prefix, complete = cache / name, cache / name / ".complete"
    if complete.exists():
        return prefix
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not complete.exists():
            # Filled in place, not renamed into it: conda writes the prefix into some files.
            shutil.rmtree(prefix, ignore_errors=True)
            prefix.mkdir()
            print(f"Fetching {name} into {cache}", file=sys.stderr, flush=True)
            fill(prefix)
            complete.touch()
    return prefix


def _install_from_conda(spec, prefix):
    # A process of its own: the caller may be inside an event loop, and Ctrl-C must end rattler's native threads.
    installer = Path(__file__).with_name("conda_install.py")
    _run([sys.executable, "-P", installer, spec, prefix], cwd=prefix, doing=f"fetching {spec} from conda-forge")


def _install_from_pypi(requirements, prefix):
    _run([sys.executable, "-m", "venv", "--without-pip", prefix], cwd=prefix, doing="making a virtual environment")
    install = ["install", "--no-deps", "--no-compile", "--ignore-installed", "--requirement", requirements]
    _run([sys.executable, "-m", "pip", "--python", prefix, *install], cwd=prefix, doing=f"fetching {requirements.name}")


def _unpack_alertmanager(prefix):
    """Debian's build has no flag for where its templates are, so our copy gets a relative path of the same length."""
    package, path = DEBIAN_PACKAGES["alertmanager"]
    _unpack_from_debian(package, prefix)
    program = prefix / path
    program.write_bytes(program.read_bytes().replace(b"/usr/share/prometheus/", b"usr//share/prometheus/"))
    _write_launcher(prefix / "alertmanager", f"--chdir={prefix}", program)


def _unpack_chromium(prefix):
    """With the libraries and fonts that this machine lacks, and a launcher that points at them."""
    _unpack_from_debian("chromium", prefix, with_dependencies=True)
    program = prefix / "usr/lib/chromium/chromium"
    if not program.exists():
        raise LabError("this distribution's package holds no browser")
    fonts = f"<dir>/usr/share/fonts</dir><dir>{prefix}/usr/share/fonts</dir><cachedir>{prefix}/fonts</cachedir>"
    (prefix / "fonts.conf").write_text(f"<fontconfig>{fonts}<include>{prefix}/etc/fonts/conf.d</include></fontconfig>")
    libraries = [*prefix.glob("**/lib/*-linux-gnu*"), *prefix.glob("usr/lib/*-linux-gnu*/pulseaudio")]
    settings = [f"LD_LIBRARY_PATH={':'.join(map(str, libraries))}", f"FONTCONFIG_FILE={prefix}/fonts.conf"]
    _write_launcher(prefix / "chromium", *settings, program)


def _write_launcher(path, *arguments_of_env):
    path.write_text(f'#!/bin/sh\nexec env {shlex.join(map(str, arguments_of_env))} "$@"\n')
    path.chmod(0o755)


def _unpack_from_debian(package, prefix, *, with_dependencies=False):
    if not (shutil.which("apt-get") and shutil.which("dpkg")):
        raise LabError("this machine has no apt-get")
    with tempfile.TemporaryDirectory() as scratch:
        # Lists of our own need no root, and do not depend on anybody having run `apt-get update`.
        state = Path(scratch)
        (state / "lists/partial").mkdir(parents=True)
        (state / "cache/archives/partial").mkdir(parents=True)
        apt = ["apt-get", "-q", "-o", f"Dir::State::Lists={state}/lists", "-o", f"Dir::Cache={state}/cache"]
        _run([*apt, "update"], cwd=state, doing="apt-get update")
        missing_too = ["-o", "Debug::NoLocking=1", "install", "--download-only", "--no-install-recommends", "--yes"]
        _run([*apt, *(missing_too if with_dependencies else ["download"]), package], cwd=state, doing="apt-get")
        for archive in state.rglob("*.deb"):
            _run(["dpkg", "-x", archive, prefix], cwd=state, doing="dpkg -x")


def _run(command, *, cwd, doing):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if result.returncode:
        raise LabError(f"{doing} failed: {result.stderr.strip()[-1000:]}")
