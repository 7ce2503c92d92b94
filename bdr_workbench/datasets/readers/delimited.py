"""Text with a separator between the fields."""

import csv
import io

from bdr_workbench.datasets.grid import TOP_ROWS, find_grid, is_blank, read_records
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.variable import Variable


def read(text: str, source: str, findings: Findings) -> list[Variable]:
    reader = csv.reader(io.StringIO(text, newline=None), skipinitialspace=True)
    records = [(reader.line_num, cells) for cells in reader if not is_blank(cells)]
    grid = find_grid(records[:TOP_ROWS], source, "line", findings)
    return [read_records(records, grid, findings)]
