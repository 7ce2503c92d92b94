"""Finding the columns of the training data in files of new rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bdr_workbench.datasets.files import read_files
from bdr_workbench.datasets.joining import stack
from bdr_workbench.datasets.label_guess import is_measured
from bdr_workbench.datasets.labels import find_labels, label_in, with_label, with_paired_label
from bdr_workbench.datasets.layout import Expected, Findings, Layout
from bdr_workbench.datasets.limits import MAX_COLUMNS
from bdr_workbench.datasets.naming import (
    is_parameter,
    label_name_score,
    named_split,
    own_name,
)
from bdr_workbench.datasets.shaping import (
    COLUMNS,
    ROWS,
    as_table,
    can_turn,
    is_vector,
    sample_size,
)
from bdr_workbench.datasets.splits import TEST, VALIDATION, without_split
from bdr_workbench.datasets.table import Column, Table, text_column
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import counted, listed
from bdr_workbench.progress import Progress


@dataclass(frozen=True, eq=False)
class NewRows:
    table: Table  # every column of the files
    found: dict[str, Column]  # by the names that were asked for
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Search:
    training: Table
    label: str
    wanted: Sequence[str]
    samples_in: str

    def places(self, table: Variable) -> tuple[list[int], str]:
        """Where each wanted column is, and a note if it took more than their names to tell."""
        names = [column.name for column in table.columns]
        lookup = {name.casefold(): index for index, name in enumerate(names)}
        lookup |= {name: index for index, name in enumerate(names)}
        places = [lookup.get(name, lookup.get(name.casefold(), -1)) for name in self.wanted]
        repeats = set(names) - {column.name for column in self.training.columns}
        if twice := [name for name in self.wanted if f"{name} (2)" in repeats]:
            raise InputError(
                f"{table.name} has several columns called {listed(twice)}. Rename those that the "
                "rule should not use."
            )
        is_unnamed = all(name.startswith(("column ", "pixel ")) for name in self.wanted)
        if table.has_header and -1 not in places and len(set(places)) == len(places):
            return places, ""
        if table.has_header and not is_unnamed:
            absent = [n for n, p in zip(self.wanted, places, strict=True) if p < 0] or self.wanted
            raise InputError(
                f"{table.name} has no column {listed(absent)}, which the rule needs; its columns "
                f"are {listed(names, 20)}. Add or rename the column."
            )
        order = self._order_of(table)
        whose = "The training data" if table.has_header else table.name
        note = f"{whose} has no header, so columns were matched by position: {listed(order, 20)}."
        return [order.index(name) for name in self.wanted], note

    def _order_of(self, table: Variable) -> list[str]:
        """The training columns that a table without names holds, in its order."""
        every, wanted = [column.name for column in self.training.columns], set(self.wanted)
        kept = (set(every), set(every) - {self.label}, wanted | {self.label}, wanted)
        orders = [[name for name in every if name in names or name in wanted] for names in kept]
        fitting = [o for o in orders if len(o) == len(table.columns) and self._fits(o, table)]
        if len({tuple(order.index(name) for name in self.wanted) for order in fitting}) != 1:
            raise InputError(
                f"Without names to go by, the {counted(len(table.columns), 'column')} of "
                f"{table.name} cannot be matched with the training data's. Add a header row that "
                f"names {listed(self.wanted, 20)}."
            )
        return fitting[0]

    def _fits(self, order: Sequence[str], table: Variable) -> bool:
        for name, column in zip(order, table.columns, strict=True):
            known = self.training.column(name)
            if known.texts is None and column.texts is not None and not column.stray:
                if name in self.wanted:
                    return False
            elif (name == self.label or known.texts is not None) and not is_measured(known):
                top = column.values[:1000]
                is_whole = known.texts is None and not (known.values[:1000] % 1 > 0).any()
                has_fractions = column.texts is None and (top[np.isfinite(top)] % 1 > 0).any()
                if has_fractions and (is_whole or known.texts is not None):
                    return False
        return True

    def readings(self, variable: Variable, findings: Findings) -> Iterator[Variable]:
        """The tables that a variable could be, the likelier first."""
        if variable.array is None:
            yield replace(variable, is_one_sample=True)
        if not is_vector(variable):
            ways = [COLUMNS, ROWS] if self.samples_in == COLUMNS else [ROWS, COLUMNS]
            for way in ways if variable.array is not None else ways[:1]:
                if can_turn(variable) and sample_size(variable, way) <= MAX_COLUMNS:
                    yield as_table(variable, way, findings)
        elif variable.shape[1] > 1 and len(self.wanted) == 1:
            yield as_table(variable, ROWS, findings)
        elif variable.shape[1] == 1 and can_turn(variable) and variable.size <= MAX_COLUMNS:
            one_sample = variable.columns[0].values[None]  # a 1 × d array is read as a vector
            yield as_table(replace(variable, columns=(), array=one_sample), ROWS, findings)

    def table_in(self, variable: Variable, findings: Findings) -> Variable:
        """The first reading that has the wanted columns."""
        if variable.pads_with_zeros:
            names = {column.name for column in variable.columns}
            zeros = [Column(n, np.zeros(variable.shape[0])) for n in self.wanted if n not in names]
            if all(column.name.startswith("feature ") for column in zeros):
                variable = replace(variable, columns=(*variable.columns, *zeros))
        faults = []
        for table in self.readings(variable, findings):
            try:
                self.places(table)
            except InputError as fault:
                faults.append(fault)
            else:
                return table
        raise faults[0] if faults else InputError(f"{variable.description} has too many columns.")


def _with_vectors_joined(variables: Sequence[Variable], wanted: Sequence[str]) -> list[Variable]:
    """Vectors that are named after the wanted columns make one table."""
    # Those for testing come last, and so take the place of any others of the same name.
    ordered = sorted(filter(is_vector, variables), key=lambda v: named_split(v) == TEST)
    vectors = {without_split(own_name(v)): v for v in ordered if not v.is_whole_file}
    chosen = [vectors.get(without_split(name)) for name in wanted]
    sizes = {vector and vector.size for vector in chosen}
    if len(sizes) > 1 or None in sizes:
        return list(variables)
    pairs = zip(wanted, filter(None, chosen), strict=True)
    columns = tuple(replace(vector.columns[0], name=name) for name, vector in pairs)
    return [Variable(variables[0].path.name, columns, has_header=True)]


def _tables(
    variables: Sequence[Variable], search: _Search, findings: Findings
) -> dict[Variable, Variable]:
    """The variables that hold the new rows, each with its reading."""
    tables: dict[Variable, Variable] = {}
    faults: dict[Variable, InputError] = {}
    for variable in sorted(variables, key=lambda variable: -variable.size):
        is_stray = len(search.wanted) > 1 and named_split(variable) is None
        is_aside = is_parameter(variable) or (
            is_vector(variable) and (label_name_score(variable) > 0 or is_stray)
        )
        try:
            if not (tables and is_aside and not variable.is_whole_file):
                tables[variable] = search.table_in(variable, findings)
        except InputError as fault:
            faults[variable] = fault
    for variable, error in faults.items():
        is_labels = any(label_in(variable, t.shape[0], Findings()) for t in tables.values())
        if not tables or (variable.is_whole_file and not (is_vector(variable) or is_labels)):
            raise error
    usable = [variable for variable in variables if variable in tables]
    if len({variable.path for variable in usable}) == 1:
        splits = ([v for v in usable if named_split(v) == s] for s in (TEST, VALIDATION, None))
        usable = next(filter(None, splits), usable)
    return {variable: tables[variable] for variable in usable}


def _of_the_same_split(source: Variable, spare: Sequence[Variable]) -> list[Variable]:
    """The variables that could describe its rows, and not other rows that happen to be as many."""
    own = named_split(source)
    if any(other.shape == source.shape and not label_name_score(other) for other in spare):
        return [other for other in spare if named_split(other) == own]
    return [other for other in spare if own is None or named_split(other) in (own, None)]


def _with_context(
    rows: Variable, tables: Sequence[Variable], spare: Sequence[Variable], findings: Findings
) -> Variable:
    """The rows with the variable that each came from, or with labels that are kept apart."""
    if len(tables) > 1:
        codes = np.repeat(np.arange(len(tables)), [table.shape[0] for table in tables])
        return with_label(rows, text_column("", codes, [t.name for t in tables]), "source")
    for labels in find_labels(rows, rows.shape[0], spare, findings)[:1]:
        if label := label_in(labels, rows.shape[0], findings):
            return with_paired_label(rows, labels, label, own_name(labels))
    return rows


def read_new_rows(
    paths: Sequence[Path],
    wanted: Sequence[str],
    training: Table,
    label: str,
    layout: Layout,
    progress: Progress | None = None,
) -> NewRows:
    """Every row of the files, with the wanted columns of a table that was read with `layout`."""
    if not paths:
        raise InputError("There is no file of new rows. Choose one.")
    findings = Findings(
        Layout(missing=layout.missing, samples_in=None if layout.samples_in == COLUMNS else ROWS),
        expected=Expected.like(training.columns),
        keeps_written=True,
    )
    findings.progress = progress or findings.progress
    search = _Search(training, label, tuple(wanted), layout.samples_in or ROWS)
    variables = _with_vectors_joined(read_files(paths, (), findings)[0], wanted)
    tables = _tables(variables, search, findings)
    for variable in tables:
        findings.adopt(variable.findings or Findings())
    rows = stack(list(tables.values()), findings)
    places, note = search.places(rows)
    spare = [variable for variable in variables if variable not in tables]
    spare = _of_the_same_split(next(iter(tables)), spare)
    columns = _with_context(rows, list(tables.values()), spare, findings).columns
    notes = [f"The rows are those of {listed(v.name for v in tables)}."] * (len(variables) > 1)
    notes += [f"Assumed: {each}." for each in findings.assumptions if each.endswith("skipped")]
    return NewRows(
        Table(", ".join(path.name for path in paths), columns),
        {name: columns[place] for name, place in zip(wanted, places, strict=True)},
        tuple(dict.fromkeys(filter(None, [*notes, note, *findings.doubts]))),
    )
