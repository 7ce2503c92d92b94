"""Text with a separator between the fields."""

from dataclasses import replace
from functools import partial
from itertools import islice
from typing import BinaryIO

from bdr_workbench.datasets.cells import run_together
from bdr_workbench.datasets.empty_rows import as_written, every_row, with_gaps_noted
from bdr_workbench.datasets.grid import TOP_ROWS, Grid, find_grid
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.readers.dialect import Dialect, choose_dialect
from bdr_workbench.datasets.readers.sections import sections
from bdr_workbench.datasets.records import as_variable, read_records, read_rows
from bdr_workbench.datasets.text import HEAD_BYTES, Source
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.errors import InputError

_TOP_CELLS = 20_000


def read(source: Source, findings: Findings) -> list[Variable]:
    if source.size <= HEAD_BYTES and (letters := run_together(source.head.strip())):
        source = replace(source, pasted="\n".join(letters))
    dialect = choose_dialect(source.head, findings)
    try:
        if source.size <= HEAD_BYTES or findings.given.samples_in == "columns":
            records = list(dialect.records(source.text(), source.name, with_blank=True))
            read_table = partial(
                read_rows, unit="line", findings=findings, usual_decimal=dialect.usual_decimal
            )
            if findings.given.header_row is None and (blocks := sections(records)):
                # A stored header row would apply to every block, so there must be none.
                findings.settle("header_row", None)
                return [replace(read_table(r, source.name), name=n) for n, r in blocks.items()]
            return [read_table(records, source.name)]
        rows = dialect.records(source.head, source.name)
        top = list(islice(rows, 40))
        if top:
            top += islice(rows, min(TOP_ROWS, _TOP_CELLS // len(top[-1][1])))
    except InputError:
        if all(preview.name != source.name for preview in findings.previews):
            lines = source.head.split("\n")
            findings.show(source.name, ((n, [line]) for n, line in enumerate(lines, 1)))
        raise
    return [read_grid(source, dialect, find_grid(top, source.name, "line", findings), findings)]


def read_grid(source: Source, dialect: Dialect, grid: Grid, findings: Findings) -> Variable:
    """Read a table whose place in the text is known."""
    if source.size <= HEAD_BYTES:  # quicker than importing pandas
        records = list(dialect.records(source.text(), source.name, with_blank=True))
        return read_records(records, grid, findings, dialect.usual_decimal)
    from bdr_workbench.datasets.readers.blocks import BlockReader

    with source.open_lines() as stream:
        columns = BlockReader(stream, dialect, grid, findings).read(source.head)
        may_have_gaps = grid.width == 1 and _last_line(stream) >= grid.first_line + len(columns[0])
    if findings.keeps_written:
        text = source.text()
        rows = dialect.plain_rows(text, grid, len(columns[0])) or every_row(
            dialect.records(text, source.name, with_blank=True), grid
        )
        return as_variable(as_written(columns, rows, grid, findings), grid)
    table = as_variable(columns, grid)
    if not may_have_gaps:
        return table
    return with_gaps_noted(
        table, dialect.records(source.text(), source.name, with_blank=True), grid
    )


def _last_line(stream: BinaryIO) -> int:
    """The number of the last line that is not empty."""
    stream.seek(0)
    ends, last = 0, 0
    while data := stream.read(HEAD_BYTES):
        count, filled = data.count(b"\n"), len(data.rstrip())
        last = ends + count - data.count(b"\n", filled) + 1 if filled else last
        ends += count
    return last
