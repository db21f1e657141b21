"""The public import path of `Thresholds`, which is defined with the rest of the config file."""

from exporter.config.thresholds import Thresholds

__all__ = ["Thresholds"]
