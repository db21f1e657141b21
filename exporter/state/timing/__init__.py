"""Reads what one object says about its timed work. signals/overdue/ follows that over time, and `explain` prints it.

- time_fields.py tells by name and description which status times are deadlines and which are heartbeats.
- cadence.py finds the interval, the schedule or the off switch that the spec has for one of those; cron.py helps.
- words.py holds the words that both go by.
"""
