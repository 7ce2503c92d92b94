"""The errors that are meant for the user."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and, where there is one, a remedy."""


class Cancelled(Exception):
    """Raised by a progress callback to stop work that nobody waits for any more."""
