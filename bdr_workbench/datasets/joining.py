"""Putting tables one under another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bdr_workbench.datasets.cells import SPELLING_OPTIONS, spelling_key
from bdr_workbench.datasets.identifiers import counts_rows
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import MAX_CLASSES, check_table
from bdr_workbench.datasets.table import Column, coded, distinct, text_column
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import counted, listed, quoted


def _as_first_spelled(
    names: list[str], known: list[str], column: str, found: Findings
) -> list[str]:
    """The names, with any that an earlier table spells another way put its way."""
    if found.given.merge_spellings is False:
        return names
    usual = {spelling_key(name): name for name in reversed(known)}
    exact = set(known)
    respelled = []
    for name in names:
        key = spelling_key(name)
        if name not in exact and key in usual and len(key) > 2:
            found.doubts.append(
                f"In column {quoted(column)}, one file has {quoted(usual[key])} and another has "
                f"{quoted(name)}. They were read as one."
            )
            found.offer("merge_spellings", SPELLING_OPTIONS)
            name = usual[key]
        respelled.append(name)
    return respelled


def stack_column(pieces: Sequence[Column], findings: Findings) -> Column:
    first = pieces[0]
    stray = next((piece.stray for piece in pieces if piece.stray), "")
    test_gap = next((piece.test_gap for piece in pieces if piece.test_gap), "")
    if all(counts_rows(piece.values) and piece.texts is None for piece in pieces):
        first = replace(first, aside="row numbers")
    if all(piece.texts is None for piece in pieces):
        values, levels = np.concatenate([piece.values for piece in pieces]), None
    else:
        texts: list[str] = []
        all_codes = []
        for codes, names in map(coded, pieces):
            all_codes.append(np.where(codes < 0, -1, codes + len(texts)))
            is_few = len(names) <= MAX_CLASSES and not first.aside
            texts += _as_first_spelled(names, texts, first.name, findings) if is_few else names
        merged = text_column(first.name, np.concatenate(all_codes), texts)
        values, levels = merged.values, merged.texts
        if not stray and any(p.texts is None and len(distinct(p.values)) > 12 for p in pieces):
            word = next(piece.texts[0] for piece in pieces if piece.texts)
            stray = (
                f"Column {quoted(first.name)} holds numbers in one file and words such as "
                f"{quoted(word)} in another. Check that the files have the same columns."
            )
    if any(piece.written is not None for piece in pieces):
        cells = [np.array(piece.cells(slice(None)), dtype="T") for piece in pieces]
        first = replace(first, written=np.concatenate(cells))
    return replace(first, values=values, levels=levels, stray=stray, test_gap=test_gap)


def _aligned(model: Variable, other: Variable, is_test: bool) -> list[Column]:
    """The other's columns in the order of the model's: by name, or else by position."""
    rows = other.shape[0]
    if model.has_header and other.has_header and len(model.columns) > 1:
        by_name = {column.name.casefold(): column for column in other.columns}
        by_name |= {column.name: column for column in other.columns}
        found = [by_name.get(c.name, by_name.get(c.name.casefold())) for c in model.columns]
    elif len(other.columns) == len(model.columns):
        found = list(other.columns)
    else:
        raise InputError(
            f"{other.name} has {counted(len(other.columns), 'column')} and {model.name} has "
            f"{len(model.columns)}. Without headers, they need the same columns in the same order."
        )
    aligned = []
    for wanted, column in zip(model.columns, found, strict=True):
        if column is None:
            gap = (
                f"{other.name} has no column {quoted(wanted.name)}, which {model.name} has; its "
                f"columns are {listed(c.name for c in other.columns)}. Add or rename that column."
            )
            if not is_test:
                raise InputError(gap)
            fill = 0.0 if other.pads_with_zeros else np.nan
            column = Column(wanted.name, np.full(rows, fill), test_gap=gap if fill else "")
        aligned.append(column)
    return aligned


def _widened(tables: Sequence[Variable]) -> list[Variable]:
    """Sparse files name only the columns that they use, so one may be narrower than another."""
    widest = max(tables, key=lambda table: len(table.columns))
    if not all(table.pads_with_zeros for table in tables):
        return list(tables)
    return [replace(t, columns=tuple(_aligned(widest, t, is_test=True))) for t in tables]


def stack(tables: Sequence[Variable], findings: Findings, *, is_test: bool = False) -> Variable:
    """The tables one under another. Test rows may lack columns, which then say so."""
    if len(tables) == 1:
        return tables[0]
    rows = sum(table.shape[0] for table in tables)
    check_table("The data", rows, max(table.shape[1] for table in tables))
    model, *others = _widened(tables)
    if not is_test:
        for other in others:
            _aligned(other, model, is_test)  # or a column that only a later table has is lost
    pieces = zip(model.columns, *(_aligned(model, t, is_test) for t in others), strict=True)
    return replace(model, columns=tuple(stack_column(piece, findings) for piece in pieces))
