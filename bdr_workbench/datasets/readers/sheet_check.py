"""The extent of the sheets in a zipped workbook, found without keeping any cell.

The library lays a sheet out in full, so two cells far apart can take all the memory. An xls sheet
needs no check, since its format ends at 65,536 × 256.
"""

import re
import zipfile
from collections.abc import Iterator
from typing import IO

from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_bytes, check_cells, check_table
from bdr_workbench.datasets.text import Source
from bdr_workbench.errors import InputError

_CHUNK = 2**22
_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)([\s/>][^<]*)")
_REPEATS = re.compile(rb'number-(?:rows|columns)-repeated="(\d+)"')


def _whole_tags(file: IO[bytes], name: str, findings: Findings) -> Iterator[bytes]:
    """The XML in pieces, none of which ends inside a tag."""
    rest = b""
    while data := file.read(_CHUNK):
        findings.progress(0.0, f"Checking {name}")
        whole, mark, last = data.rpartition(b"<")
        yield rest + whole
        rest = mark + last
    yield rest


def _check_xlsx(pieces: Iterator[bytes], name: str) -> bool:
    """Goes by the cells with content: the size that a sheet states counts formatted cells too."""
    rows = columns = 0
    has_merges = False
    for piece in pieces:
        has_merges |= b"mergeCell " in piece
        if cells := _FILLED_CELL.findall(piece):
            letters = max({cell[0] for cell in cells}, key=lambda word: (len(word), word))
            columns = max(columns, sum(26**n * (c - 64) for n, c in enumerate(reversed(letters))))
            rows = max(rows, *map(int, {cell[1] for cell in cells}))
            check_cells(name, rows * columns)
    return has_merges


def _check_ods(pieces: Iterator[bytes], name: str) -> None:
    row = column = rows = columns = 0
    for piece in pieces:
        for tag, attributes in _ODS_TAG.findall(piece):
            repeats = int(match[1]) if (match := _REPEATS.search(attributes)) else 1
            if tag == b"table":
                row = rows = columns = 0
            elif tag == b"table-row":
                row, column = row + repeats, 0
            else:
                column += repeats
                if (row > rows or column > columns) and b"value-type" in attributes:
                    rows, columns = row, max(columns, column)
                    check_table(name, rows - 1, columns)


def check(source: Source, findings: Findings) -> bool:
    """Refuse a workbook that is too large. True if it is an xlsx file with merged cells."""
    has_merges = False
    with zipfile.ZipFile(source.path) as archive:
        names = archive.namelist()
        if not any(name.startswith("xl/") or name == "content.xml" for name in names):
            raise InputError(f"{source.name} is a zip archive. Unpack it and open the data files.")
        check_bytes(source.name, sum(member.file_size for member in archive.infolist()))
        for name in names:
            if name == "content.xml" or name.startswith("xl/worksheets/"):
                with archive.open(name) as file:
                    pieces = _whole_tags(file, source.name, findings)
                    if name == "content.xml":
                        _check_ods(pieces, source.name)
                    else:
                        has_merges |= _check_xlsx(pieces, source.name)
    return has_merges
