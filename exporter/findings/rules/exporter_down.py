"""ReconcileExporterDown: Prometheus can scrape no replica of the exporter, or none of one shard."""

from exporter.findings.rule import Rule

RULES = (
    Rule(
        alert="ReconcileExporterDown",
        identity=("shard",),
        wait="exporter_down_for",
        summary="No reconcile-exporter{{ with $labels.shard }} of the shard {{ . }}{{ end }} can be scraped.",
        description="No alert about an operator can fire until one is back.",
        # A cluster's exporter has gone; or one shard has; or none was ever seen.
        fires="""
            (last_over_time(reconcile_exporter_build_info[%exporter_memory:t]) or up{job=~".*reconcile-exporter.*"})
            unless on (cluster) reconcile_exporter_build_info
            or
            (
              last_over_time(reconcile_exporter_build_info{shard!=""}[%exporter_memory:t])
              or up{job=~".*reconcile-exporter.*", shard!=""}
            ) unless on (cluster, shard) reconcile_exporter_build_info
            or
            absent(
              last_over_time(reconcile_exporter_build_info[%exporter_memory:t]) or up{job=~".*reconcile-exporter.*"}
            )
        """,
    ),
)
