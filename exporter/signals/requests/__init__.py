"""What only the audit log shows: requests that are refused, and writes that change nothing.

`api_requests.py`, `lasting_refusals.py` and `noop_writes.py` are the signals. `batch.py` and `feed.py` bring them the
audit events.
"""
