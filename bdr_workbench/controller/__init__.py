"""The user's intentions as methods, with undo history and background jobs."""

from bdr_workbench.controller.controller import Controller

__all__ = ["Controller"]
