"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from bdr_workbench.errors import InputError
from bdr_workbench.model.project import Project
from bdr_workbench.progress import Progress, unwatched

_drafts: set[Path] = set()  # files being written now


def file_format(path: Path, thing: str, formats: Collection[str]) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in formats:
        *others, last = (f".{each}" for each in formats)
        endings = f"{', '.join(others)} or {last}" if others else last
        raise InputError(f"{thing} cannot be saved as “{path.name}”. End the name in {endings}.")
    return suffix


def refuse_input(path: Path, inputs: Iterable[Path]) -> None:
    for source in inputs:
        with suppress(OSError):  # one of the two is not there
            if path.samefile(source):
                raise InputError(
                    f"{path.name} is one of the files being read. Choose another name."
                )


def write_file(
    path: Path, content: bytes, inputs: Iterable[Path] = (), progress: Progress = unwatched
) -> None:
    with replacing(path, inputs) as stream:
        stream.write(content)
        progress(1.0, f"Writing {path.name}")  # the last moment to cancel


def save_project(project: Project, path: Path, progress: Progress = unwatched) -> None:
    from bdr_workbench.model.project_file import write_project

    file_format(path, "A project", ["bdr"])
    with replacing(path, project.source.files) as stream:
        write_project(project, stream)
        progress(1.0, f"Saving {path.name}")


def discard_drafts() -> None:
    """For a program that ends without waiting for its writers."""
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()


@contextmanager
def replacing(path: Path, inputs: Iterable[Path]) -> Iterator[IO[bytes]]:
    """Write beside the target and rename, so that a failure leaves any old file as it was."""
    try:
        refuse_input(path, inputs)
        target = path.resolve()
        draft = target.parent / f".{secrets.token_hex(8)}.part"
        try:
            _drafts.add(draft)
            with draft.open("xb") as stream:
                if target.is_file():
                    shutil.copymode(target, draft)  # a private file stays private
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            _drafts.discard(draft)
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Choose another folder or name."
        ) from error
