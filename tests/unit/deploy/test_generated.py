from deploy.generate.chart import DASHBOARD_COPIES, ROOT, chart_files
from deploy.generate.manifests import manifests
from tests.lab import programs


def test_no_generated_file_is_stale():
    wanted = chart_files() | manifests(programs.find("helm"))
    present = {*DASHBOARD_COPIES.glob("*"), *ROOT.glob("deploy/manifests/*")}
    stale = [path for path in present | wanted.keys() if not path.exists() or path.read_text() != wanted.get(path)]
    assert not stale, "run `make generate`"
