"""What `check` reads and prints, apart from a cluster."""

import json
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exporter.cli import main
from exporter.cli.check import render
from exporter.cli.check.noops import read_counters
from exporter.cli.check.result import Checked, Failure, Name, Outcome, Problem, Result, Standing
from exporter.cli.output import as_json
from exporter.cli.parser import build_parser

ANY_TEXT = st.text(st.one_of(st.characters(), st.sampled_from('\0\x1b<&"\r\ud800\uffff')), max_size=12)


@settings(max_examples=50)
@given(ANY_TEXT)
def test_any_name_stays_text(text):
    name = Name("Widget", "default", text)
    failure = Failure(Problem.FIGHT, name, text, name, text, (text,))
    objects = [Checked(name, Standing.FAILED), Checked(Name("Gadget", "", text), Standing.LEFT_OUT, text)]
    result = Result(
        outcome=Outcome.BROKEN, exit_status=1, summary=text, failures=[failure], objects=objects, notes=[text]
    )
    suite = ElementTree.fromstring(render.junit(result)).find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors", "skipped")] == ["3", "1", "0", "1"]
    assert all(line.isprintable() for line in render.text(result))
    assert json.loads(as_json(result).encode("ascii"))["failures"][0]["problem"] == "fight"


@pytest.mark.parametrize("outcome", [each for each in Outcome if each is not Outcome.BROKEN], ids=str)
def test_only_a_sound_run_is_green_in_junit(outcome):
    root = ElementTree.fromstring(render.junit(Result(outcome=outcome, exit_status=0, summary="Because.")))
    assert int(root.get("failures")) + int(root.get("errors")) == (outcome is not Outcome.SOUND)


def test_the_commands_own_flags_are_left_to_it():
    words = ["kubectl", "exec", "--quiet-for=1", "-o", "json", "--", "ls"]
    flags = build_parser().parse_args(["check", "--quiet-for", "10", "--", *words])
    assert (flags.words, flags.quiet_for, flags.output) == (words, 10, "text")


@pytest.mark.parametrize("flag", ["--quiet-for=0s", "--converge-within=soon", "--ignore=broken", "--ignore=a/b/c/d"])
def test_a_wrong_flag_is_named(flag, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["check", flag])
    assert flag.partition("=")[0] in capsys.readouterr().err


def test_only_accepted_updates_count_and_another_server_is_noticed():
    def metrics(count, started=1):
        line = 'apiserver_request_total{{code="{}",dry_run="{}",group="",resource="configmaps",verb="{}"}} {}'.format
        rows = [(200, "", "PUT"), (200, "", "APPLY"), (409, "", "PUT"), (200, "All", "PATCH"), (200, "", "GET")]
        return read_counters("\n".join([*(line(*row, count) for row in rows), f"process_start_time_seconds {started}"]))

    assert metrics(5).updates == {("", "configmaps"): 10}
    assert [each.follows(metrics(5)) for each in (metrics(6), metrics(4), metrics(6, started=2))] == [
        True,
        False,
        False,
    ]
