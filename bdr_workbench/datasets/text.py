"""A file to be read, and the one place where its bytes become text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from bdr_workbench.caching import cached_property
from bdr_workbench.datasets.limits import check_bytes
from bdr_workbench.errors import InputError

HEAD_BYTES = 2**20


def decode(raw: bytes, name: str) -> str:
    """The text, with every line ended by a line feed."""
    from charset_normalizer import from_bytes

    # Left to choose among every encoding, the library garbles short files.
    matches = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0)
    # Even so, its first choice can be Windows-1252 for UTF-8 that holds a symbol such as −.
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or "\0" in (text := str(match)):
        raise InputError(
            f"{name} is neither text nor a known kind of data file. Save it as CSV in UTF-8."
        )
    return _with_line_feeds(text).removesuffix("\x1a")  # how DOS ended a file


def _with_line_feeds(text: str) -> str:
    if "\r" not in text:
        return text
    # Python's csv module doubles the carriage return on Windows, unless told otherwise.
    return io.StringIO(text.replace("\r\r\n", "\n"), newline=None).read()


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    path: Path  # where the bytes are, which for a compressed file is an unpacked copy
    pasted: str | None = None  # text that stands in for the file

    @cached_property
    def size(self) -> int:
        return self.path.stat().st_size if self.pasted is None else len(self.pasted)

    @cached_property
    def start(self) -> bytes:
        """The first bytes, cut after a whole line when there are more."""
        if self.pasted is not None:
            return b""
        with self.path.open("rb") as file:
            start = file.read(HEAD_BYTES)
        end = start.rfind(b"\n")
        # UTF-16 needs an even number of bytes.
        return start[: end + end % 2] if self.size > HEAD_BYTES and end > 0 else start

    @cached_property
    def head(self) -> str:
        """The text of a small file, or the first lines of a large one."""
        if self.pasted is None:
            return decode(self.start, self.name)
        text = self.text()
        return text if self.size <= HEAD_BYTES else text[:HEAD_BYTES].rpartition("\n")[0]

    def text(self) -> str:
        if self.pasted is not None:
            return _with_line_feeds(self.pasted)
        if self.size <= HEAD_BYTES:
            return self.head
        check_bytes(self.name, self.size)
        return decode(self.path.read_bytes(), self.name)

    def open_lines(self) -> BinaryIO:
        """The text as bytes that can be cut after any line feed."""
        if b"\n" in self.start and b"\0" not in self.start:
            return self.path.open("rb")
        return io.BytesIO(self.text().encode())


@contextmanager
def opening(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = "it is a folder" if path.is_dir() else error.strerror or error
        raise InputError(f"Cannot open {path}: {reason}. Choose another file.") from error


def read_text(path: str | PathLike[str]) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252."""
    file = Path(path)
    with opening(file):
        return Source(file.name, file).text()
