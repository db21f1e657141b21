"""A signal turns the index's events into metrics. No I/O; the time is passed in.

Each is one file, or one folder that holds all of its logic. None imports another: `support/` is what they share.
`exporter/assembly.py` lists them.
"""
