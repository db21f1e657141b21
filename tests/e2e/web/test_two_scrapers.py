from tests.lab import Exporter, Prometheus, wait_for

GROUP = "replicas.example.com"


def test_two_prometheus_replicas_count_the_same_increase(plane):
    widgets = plane.client().define("Widget", GROUP)
    widgets.create("a", spec={})
    with (
        Exporter(plane.kubeconfig(), "--include", f"*.{GROUP}") as exporter,
        Prometheus([exporter.address], interval=1) as first,
        Prometheus([exporter.address], interval=2) as second,
    ):
        for replica in (first, second):
            wait_for(lambda replica=replica: replica.query("reconcile_exporter_build_info"))
        for size in range(5):
            widgets.by("newcomer").patch("a", spec={"size": size})
        writes = 'reconcile_writes_total{manager="newcomer"}'
        for replica in (first, second):
            wait_for(lambda replica=replica: replica.query(f"{writes} == 5"))
            (increase,) = replica.query(f"{writes} - min_over_time({writes}[5m])")
            assert increase.value == 5
