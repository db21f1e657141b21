"""Writes every file of the chart and the manifests that follows from another source."""
