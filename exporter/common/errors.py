"""Tells the user's mistakes, which get one line, from our bugs, which get a traceback."""


class UserError(Exception):
    """An error that the user can put right, such as a bad flag or file. Its message is one line with the cause."""
