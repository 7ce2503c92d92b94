"""Writing a file whole or not at all."""

import secrets
from collections.abc import Iterable
from pathlib import Path

from bdr_workbench.errors import InputError


def write_file(path: Path, content: bytes, inputs: Iterable[Path] = ()) -> None:
    """Write beside the target and rename, so that a failure leaves any old file as it was."""
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path.name} is one of the files being read. Choose another name.")
    target = path.resolve()
    draft = target.parent / f".{secrets.token_hex(8)}.part"
    try:
        try:
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Choose another folder or name."
        ) from error
