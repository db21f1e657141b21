"""The config file: what it may hold, and how it is read and checked."""

from exporter.config.file import load_config
from exporter.config.model import Config, Watch

__all__ = ["Config", "Watch", "load_config"]
