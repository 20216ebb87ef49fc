"""The one error that users are meant to read."""


class InputError(ValueError):
    """Bad settings or data. The message says what is wrong, where, and what to do."""
