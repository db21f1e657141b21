"""Judges how far an object has got with what was asked of it."""
