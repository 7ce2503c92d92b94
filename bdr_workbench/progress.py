"""How long work says how far it is, and learns that it is no longer wanted."""

from collections.abc import Callable
from contextvars import ContextVar

Progress = Callable[[float, str], None]  # the share done, and what is being done

# For work that has no share to report. In a job that has been dropped, it raises Cancelled.
checkpoint: ContextVar[Callable[[], None]] = ContextVar("checkpoint", default=lambda: None)


def unwatched(fraction: float, text: str) -> None:
    """The progress of work that nobody follows."""
