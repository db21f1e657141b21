"""Watch freshness: creations and spec edits that an operator has not answered.

`watch_freshness.py` is the signal. It draws on one module for each kind of evidence: `generation`, `creations`, `edits`
and `canary`.
"""
