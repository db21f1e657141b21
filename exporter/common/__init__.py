"""Plumbing that every layer may use. It imports nothing from the rest of the exporter."""
