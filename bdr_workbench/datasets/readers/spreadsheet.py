"""Excel and OpenDocument workbooks."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from bdr_workbench.datasets.grid import Record
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_table
from bdr_workbench.datasets.readers import delimited, sheet_check
from bdr_workbench.datasets.readers.odd_lines import PACKED_ROW
from bdr_workbench.datasets.records import read_rows
from bdr_workbench.datasets.text import Source
from bdr_workbench.datasets.variable import Variable, as_cell
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import listed, quoted

_OLE = b"\xd0\xcf\x11\xe0"


def recognises(source: Source) -> bool:
    return source.start.startswith((_OLE, b"PK"))


def _merged_down(sheet: Any) -> list[tuple[int, int, int]]:
    """The first row, last row and column of each cell merged down one column, such as a class
    name written once beside its rows."""
    top, left = sheet.start
    return [
        (first - top, last - top, column - left)
        for (first, column), (last, other) in sheet.merged_cell_ranges
        if column == other and first >= top and 0 <= column - left < sheet.width
    ]


def _records(sheet: Any, has_merges: bool, place: str, findings: Findings) -> list[Record]:
    check_table(place, sheet.height - 1, sheet.width)
    rows = sheet.to_python()
    for first, last, column in _merged_down(sheet) if has_merges else ():
        for row in rows[first + 1 : last + 1]:
            if any(isinstance(cell, float) for cell in row):  # not a header's second line
                row[column] = rows[first][column]
    records: list[Record] = []
    for number, row in enumerate(rows, sheet.start[0] + 1):
        cells = [cell if type(cell) in (float, str) else as_cell(cell) for cell in row]
        records.append((number, cells))
        if number % 10_000 == 0:
            findings.progress(min(1.0, number / sheet.height), f"Reading {place}")
    return records


def _table(records: list[Record], place: str, findings: Findings) -> Variable:
    """A CSV file that a spreadsheet failed to split has each of its lines in one cell."""
    if all(len(row) == 1 and re.fullmatch(PACKED_ROW, str(row[0])) for _, row in records[:20]):
        text = "\n".join(str(row[0]) for _, row in records)
        return delimited.read(Source(place, Path(), text), findings)[0]
    return read_rows(records, place, "row", findings)


def read(source: Source, findings: Findings) -> list[Variable]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    # Asking for merged cells parses an xlsx sheet twice.
    has_merges = source.start.startswith(_OLE) or sheet_check.check(source, findings)
    with source.path.open("rb") as file:  # by content, since the extension may be wrong
        workbook = CalamineWorkbook.from_filelike(file)
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    every = [sheet.name for sheet in sheets]
    findings.offer("sheet", {name: name for name in every})
    names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if (wanted := findings.given.sheet) is not None:
        if wanted not in every:
            raise InputError(
                f"{source.name} has no sheet {quoted(wanted)}. Choose one of {listed(every, 20)}."
            )
        names = [wanted]

    tables: list[Variable] = []
    faults: list[tuple[int, InputError, Findings]] = []
    for name in names:
        place = f"{source.name}, sheet {quoted(name)}" if len(every) > 1 else source.name
        findings.progress(0.0, f"Reading {place}")
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=has_merges)
        if sheet.start is None:
            continue
        own = findings.branch()
        try:
            table = _table(_records(sheet, has_merges, place, findings), place, own)
        except InputError as error:
            faults.append((sheet.height * sheet.width, error, own))
        else:
            tables.append(replace(table, name=name, is_sheet=True, findings=own))
    # A sheet of notes need not hold a table, but the main sheet must.
    for size, fault, own in sorted(faults, key=lambda fault: -fault[0]):
        if size >= max((table.size for table in tables), default=0):
            findings.adopt(own)
            raise fault
    if not tables:
        where = source.name if wanted is None else f"Sheet {quoted(wanted)} of {source.name}"
        raise InputError(f"{where} is empty. Choose a sheet or file with rows of data.")
    return tables
