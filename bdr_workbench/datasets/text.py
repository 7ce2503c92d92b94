"""The one place where bytes become text."""

from os import PathLike
from pathlib import Path

from bdr_workbench.datasets.limits import check_bytes
from bdr_workbench.errors import InputError


def decode(raw: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # Left to choose among every encoding, the library garbles short files.
    match = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(
            f"{name} is neither text nor a known kind of data file. Save it as CSV in UTF-8."
        )
    return text


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot open {path}: {error.strerror or error}. Choose another file.")


def read_text(path: str | PathLike[str]) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252."""
    file = Path(path)
    try:
        check_bytes(file.name, file.stat().st_size)
        return decode(file.read_bytes(), file.name)
    except OSError as error:
        raise unreadable(file, error) from error
