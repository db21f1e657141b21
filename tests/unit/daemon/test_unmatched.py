from exporter.config import Config
from exporter.config.validation import validate
from exporter.daemon.unmatched import unmatched_kind_names
from exporter.kube.selection import BULKY, Selection

CUSTOM = [("cert-manager.io", "Certificate")]


def places(selection, custom=CUSTOM, **config):
    found = unmatched_kind_names(validate(config, Config), selection, custom)
    return [warning.partition(" matches")[0] for warning in found]


def test_an_include_must_match_a_custom_kind_and_an_exclude_any():
    selection = Selection(include=("certificate", "Deployment"), exclude=("Deployment", "Secret", "*.cert-manager.com"))
    assert places(selection) == [
        "--include or watch.include: Deployment",
        "--exclude or watch.exclude: *.cert-manager.com",
    ]


def test_patience_and_operators_are_checked_too():
    operators = [{"kind": "cert-manager.io", "namespace": "a", "name": "b"}]
    found = places(Selection(), patience=[{"kind": "Cert", "wait": "1h"}], operators=operators)
    assert found == ["patience[0].kind: Cert", "operators[0].kind: cert-manager.io"]


def test_nothing_is_said_of_the_charts_own_excludes_or_while_the_kinds_are_unknown():
    assert places(Selection(exclude=BULKY)) == places(Selection(exclude=("Typo",)), custom=None) == []
