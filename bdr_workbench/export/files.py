"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from bdr_workbench.errors import InputError
from bdr_workbench.model.project import Project


def write_file(path: Path, content: bytes, inputs: Iterable[Path] = ()) -> None:
    with _replacing(path, inputs) as stream:
        stream.write(content)


def save_project(project: Project, path: Path) -> None:
    from bdr_workbench.model.project_file import write_project

    if path.suffix.lower() != ".bdr":
        raise InputError(f"A project cannot be saved as “{path.name}”. End the name in .bdr.")
    with _replacing(path, project.source.files) as stream:
        write_project(project, stream)


@contextmanager
def _replacing(path: Path, inputs: Iterable[Path]) -> Iterator[IO[bytes]]:
    """Write beside the target and rename, so that a failure leaves any old file as it was."""
    try:
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"{path.name} is one of the files being read. Choose another name.")
        target = path.resolve()
        draft = target.parent / f".{secrets.token_hex(8)}.part"
        try:
            with draft.open("xb") as stream:
                if target.is_file():
                    shutil.copymode(target, draft)  # a private file stays private
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Choose another folder or name."
        ) from error
