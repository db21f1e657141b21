"""Operators, broken and sound, each under a `reconcile-exporter check` of its own. See docs/check.md."""
