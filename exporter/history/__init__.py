"""The history: findings, the timelines that explain them, and what the signals have learnt. `keeper.py` runs it."""
