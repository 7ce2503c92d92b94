"""Test rows for a project whose own data files are not at hand."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from bdr_workbench.datasets import Column, Layout, read_new_rows
from bdr_workbench.datasets.column_joining import stack_column
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.errors import InputError
from bdr_workbench.model.project import Project
from bdr_workbench.phrases import quoted
from bdr_workbench.progress import Progress


def with_test_files(
    project: Project, paths: Sequence[Path], progress: Progress | None = None
) -> tuple[Project, tuple[str, ...]]:
    """The project judged on these files in place of any test rows that it had, and notes."""
    source, table, roles = project.source, project.source.table, project.roles
    if project.problem or source.painted:
        raise InputError("Typed or painted data takes no test rows. Decide them as new rows.")
    needed = {roles.label, project.structure.group}
    needed.update(() if project.structure.order else roles.features)
    wanted = [column.name for column in table.columns if column.name in needed]
    new = read_new_rows(paths, wanted, table, roles.label, source.layout, progress)
    found = {column.name: column for column in new.table.columns} | new.found
    kept = np.ones(len(table), dtype=bool) if table.is_test is None else ~table.is_test
    findings = Findings(Layout(merge_spellings=source.layout.merge_spellings))

    def extended(old: Column) -> Column:
        gap = f"{new.table.name} has no column {quoted(old.name)}. Leave it out of the features."
        added = found.get(old.name) or Column("", np.full(len(new.table), np.nan), test_gap=gap)
        own = replace(old, values=old.values[kept], test_gap="")
        return stack_column([own, added], findings, is_test=True)

    columns = tuple(map(extended, table.columns))
    is_test = np.arange(len(columns[0])) >= kept.sum()
    table = replace(table, columns=columns, is_test=is_test)
    project = project.with_source(replace(source, table=table, origin=None))
    validation = replace(project.validation, method=None)
    notes = tuple(dict.fromkeys([*new.notes, *findings.doubts]))
    return replace(project, judged="test", validation=validation), notes
