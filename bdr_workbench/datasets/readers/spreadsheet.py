"""Excel and OpenDocument workbooks."""

import re
import zipfile
from dataclasses import replace
from typing import Any

from bdr_workbench.datasets.grid import Record, read_rows
from bdr_workbench.datasets.header import is_blank
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_bytes, check_cells, check_table
from bdr_workbench.datasets.text import Source
from bdr_workbench.datasets.variable import Variable, as_cell
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import listed, quoted

_OLE = b"\xd0\xcf\x11\xe0"
_DIMENSION = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')


def recognises(source: Source) -> bool:
    return source.start.startswith((_OLE, b"PK"))


def _check_archive(source: Source) -> None:
    """The library lays a sheet out in full, so two cells far apart can take all the memory."""
    with zipfile.ZipFile(source.path) as archive:
        names = archive.namelist()
        if not any(name.startswith("xl/") or name == "content.xml" for name in names):
            raise InputError(f"{source.name} is a zip archive. Unpack it and open the data files.")
        check_bytes(source.name, sum(member.file_size for member in archive.infolist()))
        for name in names:
            if name.startswith("xl/worksheets/"):
                with archive.open(name) as sheet:
                    corner = _DIMENSION.search(sheet.read(4096))
                if corner:
                    width = sum(26**n * (c - 64) for n, c in enumerate(reversed(corner[1])))
                    check_cells(source.name, width * int(corner[2]))


def _records(sheet: Any, place: str, findings: Findings) -> list[Record]:
    check_table(place, sheet.height - 1, sheet.width)
    records: list[Record] = []
    for number, row in enumerate(sheet.to_python(), sheet.start[0] + 1):
        cells = [cell if type(cell) in (float, str) else as_cell(cell) for cell in row]
        if not is_blank(cells):
            records.append((number, cells))
        if number % 10_000 == 0:
            findings.progress(min(1.0, number / sheet.height), f"Reading {place}")
    return records


def read(source: Source, findings: Findings) -> list[Variable]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if not source.start.startswith(_OLE):
        _check_archive(source)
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
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start is None:
            continue
        own = findings.branch()
        try:
            table = read_rows(_records(sheet, place, findings), place, "row", own)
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
