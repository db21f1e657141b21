"""The one error that is shown to people without a traceback."""


class UserError(Exception):
    """Something that the user can put right. Its message is one line that names the cause."""
