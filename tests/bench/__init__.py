"""Benchmarks, each a module with a `run` that yields figures. See docs/performance.md."""
