"""Turns watch events into compact records and small immutable facts. No I/O."""
