import sys

from tests.lab import Exporter, wait_for

GROUP = "failing-signal.example.com"
WITH_BUGS = """
import sys
from exporter.cli import main
from exporter.signals.hot_objects import HotObjects
from exporter.signals.rollouts.rollout_age import RolloutAge

HotObjects.tick = HotObjects.written = RolloutAge.collect = lambda *_: 1 / 0
sys.exit(main())
"""


def test_the_daemon_outlives_signals_that_raise(plane):
    widgets = plane.client().define("Widget", GROUP)
    widgets.create("a", spec={})
    with Exporter(plane.kubeconfig(), "--include", f"*.{GROUP}", command=(sys.executable, "-c", WITH_BUGS)) as exporter:
        widgets.patch_status("a", phase="Ready")
        wait_for(lambda: exporter.scrape().total("reconcile_writes_total"), lambda writes: writes == 1)
        scrape = exporter.scrape()
        down = {each.labels["signal"] for each in scrape.series("reconcile_exporter_signal_up") if not each.value}
        assert down == {"hot_objects", "rollout_age"}
        assert scrape.series("reconcile_objects") == []
        assert "suspects may be missing: hot_objects, rollout_age" in exporter.get("/").data.decode()
        assert exporter.log.count("The signal hot_objects failed in tick: ZeroDivisionError") == 1
        assert exporter.stop() == 0
