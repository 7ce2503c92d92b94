"""The errors that are meant for the user."""

from collections.abc import Callable
from contextvars import ContextVar


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and, where there is one, a remedy."""


class Cancelled(Exception):
    """Raised by a progress callback to stop work that nobody waits for any more."""


# Long computations call this between steps. In a job that has been dropped, it raises Cancelled.
checkpoint: ContextVar[Callable[[], None]] = ContextVar("checkpoint", default=lambda: None)
