"""Reading several files into one list of variables with distinct names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bdr_workbench.datasets.layout import Expected, Findings
from bdr_workbench.datasets.numerals import is_number
from bdr_workbench.datasets.readers import names, read_file
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.datasets.wording import unique_names
from bdr_workbench.progress import Progress

_READING_SHARE = 0.95


def _step(progress: Progress, index: int, count: int) -> Progress:
    """Progress on one of several files as progress on all, which never goes back."""
    furthest = 0.0

    def report(fraction: float, text: str) -> None:
        nonlocal furthest
        furthest = max(furthest, fraction)
        progress(_READING_SHARE * (index + furthest) / count, text)

    return report


def _named(variables: Sequence[Variable]) -> list[Variable]:
    """The variables, named with as much of their file and folder as it takes to tell them apart."""
    file_names = Counter(path.name for path in {variable.path for variable in variables})
    own_names = Counter(variable.name for variable in variables)

    def full_name(variable: Variable) -> str:
        path = variable.path
        file = path.name if file_names[path.name] == 1 else f"{path.parent.name}/{path.name}"
        if not variable.name:
            return file
        return variable.name if own_names[variable.name] == 1 else f"{file}: {variable.name}"

    in_file = Counter(variable.path for variable in variables)
    return [
        replace(
            variable,
            name=name,
            # The file is what tells Sheet1 of cats.xlsx from Sheet1 of dogs.xlsx.
            is_whole_file=not variable.name
            or (in_file[variable.path] == 1 and (variable.is_sheet or name != variable.name)),
        )
        for variable, name in zip(variables, unique_names(map(full_name, variables)), strict=True)
    ]


def _expected_after(earlier: Sequence[Variable]) -> Expected | None:
    """A file of a few rows shows too little for its header to be told without the others."""
    columns = [column for each in earlier if each.has_header for column in each.columns]
    return Expected.like([c for c in columns if not is_number(c.name)]) if columns else None


def read_files(
    paths: Sequence[Path], test_paths: Sequence[Path], findings: Findings
) -> tuple[list[Variable], list[Variable]]:
    """The variables of the files, and those of the test files."""
    # A .names file is read with the data file beside it.
    data_paths = [p for p in dict.fromkeys(paths) if p.suffix != names.SUFFIX] or list(paths)
    every = [*data_paths, *test_paths]
    variables: list[list[Variable]] = [[], []]
    for index, path in enumerate(every):
        own = findings.branch()
        own.progress = _step(findings.progress, index, len(every))
        own.expected = own.expected or _expected_after(variables[0])
        try:
            variables[index >= len(data_paths)] += read_file(path, own)
        finally:
            findings.adopt(own)
    return _named(variables[0]), _named(variables[1])
