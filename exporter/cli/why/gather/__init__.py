"""Reads what bears on one object, and no more: its tree, what it refers to, its operator, Events and recent changes."""
