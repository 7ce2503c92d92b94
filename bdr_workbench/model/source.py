"""The data of a project, and where it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bdr_workbench.datasets import Imported, Layout, Table, import_files, import_text
from bdr_workbench.errors import InputError
from bdr_workbench.progress import Progress


def project_among(paths: Sequence[Path]) -> Path | None:
    """The project file, if that is what these paths are."""
    projects = [path for path in paths if path.suffix.lower() == ".bdr"]
    if projects and len(paths) > 1:
        raise InputError(f"{projects[0].name} is a project and holds its own data. Open it alone.")
    return projects[0] if projects else None


@dataclass(frozen=True)
class Origin:
    """Files or pasted text, with the guesses that the user has overruled."""

    paths: tuple[Path, ...] = ()
    test_paths: tuple[Path, ...] = ()
    text: str | None = None
    overrides: Layout = field(default_factory=Layout)

    def read(self, progress: Progress | None = None, **roles: Any) -> Imported:
        if self.text is not None:
            return import_text(self.text, self.overrides)
        return import_files(
            self.paths, self.overrides, test_paths=self.test_paths, progress=progress, **roles
        )


@dataclass(frozen=True, eq=False)
class Source:
    table: Table
    origin: Origin | None = None  # None where there is nothing to read again
    layout: Layout = field(default_factory=Layout)  # as read, with every guess filled in
    assumptions: tuple[str, ...] = ()
    painted: bool = False  # two numeric columns, and a label whose classes need have no rows

    @property
    def files(self) -> tuple[Path, ...]:
        return self.origin.paths + self.origin.test_paths if self.origin else ()
