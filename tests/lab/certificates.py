"""A throwaway certificate authority for one control plane."""

import secrets
import subprocess
from pathlib import Path
from typing import NamedTuple

from tests.lab import programs
from tests.lab.waiting import LabError


class KeyPair(NamedTuple):
    certificate: Path
    key: Path


class Authority:
    def __init__(self, directory):
        self._directory = directory
        self._config = directory / "openssl.cnf"
        self._config.write_text("[req]\ndistinguished_name = name\n[name]\n")
        self._root = self._issue("/CN=lab", ["basicConstraints=critical,CA:TRUE", "keyUsage=critical,keyCertSign"])
        self.certificate = self._root.certificate

    def server(self):
        """For a server on loopback."""
        names = "subjectAltName=IP:127.0.0.1,DNS:localhost"
        return self._issue("/CN=localhost", ["extendedKeyUsage=serverAuth", names], signer=self._root)

    def client(self, user, groups=()):
        subject = f"/CN={user}" + "".join(f"/O={group}" for group in groups)
        return self._issue(subject, ["extendedKeyUsage=clientAuth"], signer=self._root)

    def _issue(self, subject, extensions, signer=None):
        stem = self._directory / secrets.token_hex(6)
        pair = KeyPair(stem.with_suffix(".crt"), stem.with_suffix(".key"))
        command = [programs.find("openssl"), "req", "-x509", "-config", self._config, "-subj", subject, "-days", "365"]
        command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"]
        command += ["-out", pair.certificate, "-keyout", pair.key]
        if signer:
            command += ["-CA", signer.certificate, "-CAkey", signer.key]
        for extension in extensions:
            command += ["-addext", extension]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode:
            raise LabError(f"openssl could not make a certificate for {subject}: {result.stderr}")
        return pair
