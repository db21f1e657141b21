"""A Prometheus exporter that finds Kubernetes operators which fail while their pods stay Ready."""

__version__ = "0.1.0"
