import json

from exporter.cli.explain import explain
from exporter.state.judge import Judge
from exporter.state.profile import Profile

AT = "2027-01-15T08:00:00Z"


def output(tmp_path, capsys, spec, status, *others, form="json", profiles=()):
    widget = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": spec}
    (tmp_path / "in.json").write_text(json.dumps([widget | {"status": {"phase": "Ready"} | status}, *others]))
    assert explain([str(tmp_path / "in.json")], form, Judge(profiles)) == 0
    out = capsys.readouterr().out
    assert "2027" not in out
    return [tuple(each.values()) for each in json.loads(out.splitlines()[0])["times"]] if form == "json" else out


def test_it_says_how_each_time_is_read(tmp_path, capsys):
    spec = {"refreshInterval": "1h", "scan": {"enabled": False}}
    status = dict.fromkeys(("renewalTime", "refreshTime", "scanTime", "reconciledAt", "lastBackup", "notAfter"), AT)
    assert output(tmp_path, capsys, spec, status) == [
        ("status.renewalTime", "deadline", "name", "overdue once it is well past"),
        ("status.refreshTime", "heartbeat", "name", "expected to move as often as spec.refreshInterval says"),
        ("status.scanTime", "heartbeat", "name", "switched off by spec.scan.enabled"),
        ("status.reconciledAt", "heartbeat", "name", "judged once it has been seen to move regularly"),
        ("status.lastBackup", "heartbeat", "name", "not judged, since the spec has no schedule or interval for it"),
    ]


def test_the_table_says_it_too(tmp_path, capsys):
    table = output(tmp_path, capsys, {"hibernate": True}, {"nextRun": AT}, form="text")
    assert table.endswith("; status.nextRun is a deadline by its name: not judged while the object is paused\n")


def test_profiles_and_the_descriptions_of_a_crd_in_the_input_are_used(tmp_path, capsys):
    contact = {"format": "date-time", "description": "When the source was last polled."}
    schema = {"openAPIV3Schema": {"properties": {"status": {"properties": {"contact": contact}}}}}
    spec = {"group": "example.com", "names": {"kind": "Widget"}, "versions": [{"name": "v1", "schema": schema}]}
    crd = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": spec}
    profile = Profile(group="example.com", kind="Widget", deadlines=("status.eta",))
    lines = output(tmp_path, capsys, {}, {"contact": AT, "eta": AT, "nextRun": AT}, crd, profiles=[profile])
    assert [line[:3] for line in lines] == [
        ("status.eta", "deadline", "profile"),
        ("status.contact", "heartbeat", "description"),
    ]
