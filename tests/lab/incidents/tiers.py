"""The same control plane as two clusters in one Prometheus: one sends its audit log to its exporter, one does not."""

PLAIN, AUDIT = TIERS = ("plain", "audit")
# The other exporter runs throughout, so every row is also judged with its whole history.
RESTARTED = PLAIN

# The API server's /metrics is large, so it is read less often than the exporters are.
_SLOWLY = "5s"
# Histograms by resource, which with many CRDs would make a loaded machine miss its scrapes.
_UNUSED_METRICS = (
    "apiserver_request_body_size_bytes",
    "apiserver_request_duration_seconds",
    "apiserver_request_sli_duration_seconds",
    "apiserver_request_slo_duration_seconds",
    "apiserver_response_sizes",
    "apiserver_watch_cache_read_wait_seconds",
    "apiserver_watch_events_sizes",
    "etcd_request_duration_seconds",
)
LEAN_METRICS = f"--disabled-metrics={','.join(_UNUSED_METRICS)}"


def scrape_jobs(plane, exporters, operator_targets):
    """`exporters` are by tier. An operator's target is an address and the labels that a PodMonitor would add."""
    kept = "apiserver_request_total|authorization_attempts_total|process_start_time_seconds"
    kept += "|apiserver_admission_webhook_(rejection|admission_duration_seconds)_count"
    return [
        {
            "job_name": "reconcile-exporter-by-tier",
            "static_configs": [_target(exporter.address, cluster=tier) for tier, exporter in exporters.items()],
        },
        {
            "job_name": "apiserver",
            "scrape_interval": _SLOWLY,
            "scrape_timeout": _SLOWLY,
            "scheme": "https",
            "tls_config": {"ca_file": str(plane.authority.certificate)},
            "authorization": {"credentials": plane.client().token},
            "static_configs": [_target(f"127.0.0.1:{plane.port}", cluster=tier) for tier in TIERS],
            "metric_relabel_configs": [{"source_labels": ["__name__"], "regex": kept, "action": "keep"}],
        },
        {
            "job_name": "operators",
            "static_configs": [
                _target(address, cluster=tier, **labels) for address, labels in operator_targets for tier in TIERS
            ],
        },
    ]


def _target(address, **labels):
    return {"targets": [address], "labels": labels}
