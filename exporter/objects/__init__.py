"""Keeps a compact record of every watched object, and tells observers what each watch event means. No I/O.

Start at `index.py`. What observers are told is in `facts.py`. Nothing here knows of any signal.
"""
