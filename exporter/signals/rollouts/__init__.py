"""Rollouts and deletions that do not end, and whose fault each is."""
