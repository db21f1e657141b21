"""ReconcileExporterConfigRejected: the config file has changed, and the exporter refuses it."""

from exporter.findings.rule import Rule

RULES = (
    Rule(
        alert="ReconcileExporterConfigRejected",
        identity=("shard",),
        summary="reconcile-exporter refuses its changed config file.",
        description="The earlier settings are still in force, and the exporter would not start with this file. "
        "Its page and its log name the key that is wrong.",
        fires="reconcile_exporter_config_last_reload_successful == 0",
    ),
)
