"""Timed work that has stopped. timed_work.py is the signal, timer.py follows one field, rhythm.py learns its pace."""
