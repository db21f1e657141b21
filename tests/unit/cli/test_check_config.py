import os

import pytest

from exporter.cli import main


@pytest.fixture
def check(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def check(text, *arguments):
        (tmp_path / "config.yaml").write_text(text)
        return main(["check-config", *(arguments or ["config.yaml"])]), *capsys.readouterr()

    return check


@pytest.mark.parametrize("arguments", [(), ("--config.file=config.yaml",)])
def test_a_good_file_is_valid(check, arguments):
    assert check("severities: {operatordown: Warning}", *arguments) == (0, "config.yaml: valid\n", "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("watch:\n  exclude:\n    - *.io\n", 'line 3: put text that starts with * in quotes, as in "*.example.com"'),
        ("watch: {exclude: [*.io]}", "line 1: put text that starts with * in quotes"),
        ("watch: {exclude: [*Report]}", "quote text that starts with *"),
        ("watch: {namespaces: ['team-*']}", "watch.namespaces[0]: expected a namespace's whole name"),
        ("silences: [{cause: quota exceeded}]", "one word as alerts show it, such as QuotaExceeded"),
        ("image: {tag: a}\nconfig: {silenses: []}", "silenses: unknown key"),
        ("severities: {OperatorDwon: info}", "severities.OperatorDwon: expected one of OperatorChildMissing,"),
    ],
)
def test_a_bad_file_gets_one_line_that_says_what_to_write(check, text, message):
    status, output, errors = check(text)
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert message in errors


def test_every_file_is_checked_and_an_expired_silence_is_pointed_out(check):
    status, output, errors = check("silences: [{name: a, until: 2020-01-01}]", "absent.yaml", "config.yaml")
    assert (status, output) == (1, "config.yaml: valid\n")
    assert "absent.yaml: No such file" in errors
    assert "silences[0] has expired" in errors


def test_of_the_charts_values_only_the_config_is_vouched_for(check):
    status, output, _ = check("image: {tag: a}\nconfig: {team_keys: [team]}")
    assert (status, output) == (0, "config.yaml: the config in these values is valid\n")


def test_an_empty_file_is_valid_but_an_empty_pipe_tells_of_a_failed_command(check):
    assert check("# Nothing yet.\n")[0] == 0
    reading, writing = os.pipe()
    os.close(writing)
    with os.fdopen(reading):
        status, output, errors = check("", f"/dev/fd/{reading}")
    assert (status, output) == (1, "")
    assert "nothing came in" in errors
