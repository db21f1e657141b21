import codecs

import pytest

from exporter.common.errors import UserError
from exporter.config import Config, load_config
from exporter.config.thresholds import Thresholds
from exporter.signals.support.policy import Fault

CLEAN = """\
watch:
  namespaces: ["2024", prod]
  include: ["*.example.com"]
  config_maps: true
suspects:
  per_kind: 5
patience:
  - kind: Database.*
    wait: 1h30m
silences:
  - manager: tagger
    faults: [fight]
"""


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "config.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_config(str(path))

    return load


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.encode("utf-16"),
        f"---\n# nothing yet\n---\n{CLEAN}---\n",
        CLEAN.replace('"2024"', "2024").replace("true", "Yes").replace("fight", "FIGHT").replace("1h30m", "90M"),
        CLEAN.replace("true", '"true"').replace("5", '"5"').replace("[fight]", "fight"),
        CLEAN + "profiles:\n#  - group: example.com\n",
        """{
\t"watch": {"namespaces": ["2024", "prod"], "include": "*.example.com", "config_maps": true},
\t"suspects": {"per_kind": 5},
\t"patience": [{"kind": "Database.*", "wait": "5400s"}],
\t"silences": [{"manager": "tagger", "faults": ["fight"]}]
}""",
    ],
)
def test_every_spelling_gives_the_same_settings(load, content):
    config = load(content)
    assert config.watch.namespaces == ("2024", "prod")
    assert (config.watch.include, config.watch.config_maps, config.watch.secrets) == (("*.example.com",), True, False)
    assert (config.suspects.per_kind, config.patience[0].wait.seconds) == (5, 5400)
    assert config.silences[0].faults == {Fault.FIGHT}


@pytest.mark.parametrize("content", ["", "# to do\n", "---\n"])
def test_an_empty_file_is_the_defaults(load, content):
    assert load(content) == Config()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("watch: {configMaps: true}", "watch.configMaps: unknown key; expected one of namespaces, include, exclude,"),
        ("Watch: {}", "Watch: unknown key; expected one of watch,"),
        ("watch: {secrets: maybe}", "watch.secrets: expected true or false, got text"),
        ("watch: [a]", "watch: expected a mapping, got a list"),
        ("watch: {namespaces: [no]}", "watch.namespaces[0]: expected text; put it in quotes"),
        ("watch: {namespaces: ['a,b']}", "watch.namespaces[0]: expected a whole name"),
        ("suspects: {per_kind: 0}", "suspects.per_kind: expected a whole number >= 1"),
        ("patience: [{kind: A, wait: 90}]", "patience[0].wait: expected a duration with its unit"),
        ("patience: [{kind: A}]", "patience[0]: expected the key `wait`"),
        ("silences: [{}]", "silences[0]: expected at least one of kind,"),
        ("silences: [{faults: [noise]}]", "silences[0].faults[0]: expected one of hot_loop, fight,"),
        ("silences: [{field: a, faults: [size]}]", "silences[0]: expected only the faults hot_loop and fight"),
        ("profiles: [{group: a, kind: B, rule: []}]", "profiles[0].rule: unknown key; expected one of group, kind,"),
        ("canaries: [{kind: A.b, name: c}]", "canaries[0]: expected exactly one of `field` and `annotation`"),
        ("canaries: [{kind: A.b, name: c, field: status.x}]", "canaries[0]: expected `field` to be a dotted path"),
        ("canaries: [{kind: A.b, name: c, field: spec.x, values: [1]}]", "canaries[0]: expected two or more `values`"),
        ("canaries: [{kind: A.b, name: c, field: spec.x, interval: 1s}]", "canaries[0]: expected an `interval` of"),
        (
            "canaries: [{kind: A.b, name: c, field: spec.x}, {kind: a.b, name: c, annotation: y}]",
            "expected each object",
        ),
        ("- a", "expected a mapping, got a list"),
        ("watch: {}\n---\nsilences: []", "expected one document, found 2"),
        ("watch:\n\tsecrets: true", "line 2: invalid YAML: indented with a tab"),
        pytest.param("#" * (2**20 + 1), "larger than the limit of 1 MiB", id="huge"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_what_was_expected(load, content, message):
    with pytest.raises(UserError) as error:
        load(content)
    assert f"config.yaml: {message}" in str(error.value)


def test_thresholds_are_read_as_the_chart_and_people_write_them(tmp_path):
    typed = "{rollout_after: 1h30m, blind_for: 90, bridge: '480', confirm_for: 0S, loop_rate: '.25', fleet_rate: 3}"
    (tmp_path / "config.yaml").write_text(f"thresholds: {typed}")
    meant = Thresholds(rollout_after=5400, blind_for=90, bridge=480, confirm_for=0, loop_rate=0.25, fleet_rate=3.0)
    assert load_config(str(tmp_path / "config.yaml")).thresholds == meant


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("rollout_after: soon", "thresholds.rollout_after: expected a duration"),
        ("rollout_after: -5", "thresholds.rollout_after: expected a whole number >= 0"),
        ("loop_window: 0s", "`thresholds.loop_window` to be at least 1s"),
        ("loop_rate: 5m", "thresholds.loop_rate: expected a number"),
        ("rolloutAfter: 1h", "thresholds.rolloutAfter: unknown key; expected one of confirm_for"),
    ],
)
def test_a_wrong_threshold_is_named(tmp_path, typed, words):
    (tmp_path / "config.yaml").write_text(f"thresholds: {{{typed}}}")
    with pytest.raises(UserError, match=words):
        load_config(str(tmp_path / "config.yaml"))
