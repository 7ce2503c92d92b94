"""Small helpers for messages."""

import re
from collections.abc import Iterable
from unicodedata import east_asian_width


def quoted(name: str) -> str:
    return f"“{name}”" if len(name) <= 60 else f"“{name[:59]}…”"


def listed(names: Iterable[str], most: int = 6) -> str:
    """Names for a message: “a”, “b” and 3 more."""
    every = list(names)
    shown = list(map(quoted, every[:most]))
    if len(every) > most:
        shown.append(f"{len(every) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def shortened(text: str, most: int) -> str:
    """At most this many narrow letters wide. The end stays, since names often differ only there."""
    text = " ".join(text.splitlines())
    width = len(text) + (0 if text.isascii() else sum(east_asian_width(c) in "WF" for c in text))
    if width <= most:
        return text
    kept = max((most - 1) * len(text) // width, 1)
    return f"{text[: kept - kept // 3]}…{text[len(text) - kept // 3 :]}"


def markdown_text(text: str) -> str:
    """Text that Markdown will show as typed."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
