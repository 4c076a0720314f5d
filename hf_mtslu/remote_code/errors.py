"""The one error for a user's mistake."""


class InputError(ValueError):
    """A `ValueError` for any input that cannot be used. The message says what, where, and how to fix it."""
