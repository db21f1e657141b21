"""Decides what is a fault: samples and thresholds in, findings out. No I/O.

`rules/` defines every alert once. Prometheus's rules are rendered from there, and `evaluator.py` applies the same
definitions to the exporter's own samples, for the page and `report`.
"""
