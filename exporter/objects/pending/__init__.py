"""Creations and spec edits that an operator has not answered, one module for each sort of evidence."""
