"""The source of the Grafana dashboards beside it."""
