"""The one error that users are meant to read."""

PARTIAL_BUILD = "the tables that this model reads are from different builds; run `labelcert build`"


class InputError(ValueError):
    """Bad settings or data. The message says what is wrong, where, and what to do."""
