import json

import pytest

from exporter.cli import main
from exporter.common import logs
from tests.unit.cli.dumps.samples import folder


@pytest.fixture
def command(tmp_path, capsys, monkeypatch):
    """Runs the command in a folder whose subfolder `in` has these files. Returns its status and what it printed."""
    monkeypatch.chdir(tmp_path)
    # It would take over the logging of the whole test run.
    monkeypatch.setattr(logs, "configure", lambda *_: None)

    def command(files, *arguments):
        folder(tmp_path / "in", files)
        return main(arguments), *capsys.readouterr()

    return command


@pytest.fixture
def report(command, caplog):
    """The JSON report on these files, with the exit status under `status`."""

    def report(files, *flags):
        status, out, _ = command(files, "report", "--from", "in", "-o", "json", *flags)
        assert caplog.messages == []
        return json.loads(out) | {"status": status}

    return report
