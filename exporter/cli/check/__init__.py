"""The `check` command, a gate for pipelines. `run.py` does the I/O, and `gate.py` decides."""
