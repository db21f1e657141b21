"""The daemon's config file changes as a mounted ConfigMap does: a link is swapped."""

import itertools
import signal

import pytest

from tests.e2e.scene import owned_by, ready
from tests.lab import Exporter, kinds, wait_for
from tests.lab.incidents.workloads import SERVICE_SPEC

GROUP = "reload.example.com"
BASE = "patience: [{kind: Shop, wait: 1s}]\n"
MISSING, SUCCESSFUL = "reconcile_child_missing_seconds", "reconcile_exporter_config_last_reload_successful"


@pytest.fixture
def mount(tmp_path):
    numbers = itertools.count()

    def mount(text):
        version = tmp_path / f"..{next(numbers)}"
        version.mkdir()
        (version / "config.yaml").write_text(text)
        (tmp_path / "..data_tmp").symlink_to(version.name)
        (tmp_path / "..data_tmp").replace(tmp_path / "..data")

    mount(BASE)
    (tmp_path / "config.yaml").symlink_to("..data/config.yaml")
    return mount


def test_settings_change_and_no_state_is_lost(plane, mount, tmp_path):
    client = plane.client("shop-operator")
    shops, services = client.define("Shop", GROUP), client.resource(kinds.SERVICE)
    shop = shops.create("main", metadata={"labels": {"stage": "trial"}}, spec={})
    shops.patch_status("main", conditions=[ready()])
    services.create("reloaded-web", metadata=owned_by(shop), spec=SERVICE_SPEC)
    with Exporter(plane.kubeconfig(), f"--include=*.{GROUP}", f"--config.file={tmp_path / 'config.yaml'}") as exporter:

        def value(name, **labels):
            return exporter.scrape().value(name, **labels)

        def page():
            return exporter.get("/").data.decode()

        services.delete("reloaded-web")
        first_age = wait_for(lambda: value(MISSING))

        mount(BASE + "silences: [{labels: {stage: trial}, comment: Being <rebuilt>}]")
        wait_for(lambda: value(MISSING) is None)
        assert all(text in page() for text in ("label stage=trial", "Being &lt;rebuilt&gt;"))

        mount(BASE + "silences: [{namespaces: shop}]")
        wait_for(lambda: value(SUCCESSFUL) == 0)
        assert value(MISSING) is None
        assert "Keeping the earlier settings" in exporter.log
        assert all("silences[0].namespaces: unknown key" in text for text in (exporter.log, page()))

        tuning = "thresholds: {child_missing_after: 1, confirm_for: 0}\nseverities: {OperatorChildMissing: critical}\n"
        mount(BASE + tuning + "team_keys: [team]")
        assert wait_for(lambda: value(MISSING)) > first_age + 2
        assert (value(SUCCESSFUL), value("reconcile_exporter_config_needs_restart", key="team_keys")) == (1, 1)
        assert all("changes to team_keys take effect only with a restart" in text for text in (exporter.log, page()))
        assert [each["severity"] for each in wait_for(exporter.findings)] == ["critical"]

        exporter.process.send_signal(signal.SIGHUP)
        wait_for(lambda: "Reloaded the config file: nothing to apply" in exporter.log)
        assert exporter.log.count("Reloaded the config file") == 3


def test_sighup_with_no_config_file_stops_nothing(plane):
    with Exporter(plane.kubeconfig(), f"--include=*.{GROUP}") as exporter:
        exporter.process.send_signal(signal.SIGHUP)
        wait_for(lambda: "nothing to reload" in exporter.log)
        assert exporter.scrape().value(SUCCESSFUL) is None
