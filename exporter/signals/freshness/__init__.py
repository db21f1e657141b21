"""Watch freshness: creations, spec edits and lifted pauses that an operator has not answered.

`watch_freshness.py` is the signal. It draws on one module for each kind of evidence: `generation`, `creations`,
`edits`, `leaderless_edits`, `lifted_pauses` and `canary`.
"""
