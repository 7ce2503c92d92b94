"""The header that pandas gives an unnamed Series: a 0, which only other files tell from a label."""

from collections.abc import Sequence
from dataclasses import replace

from bdr_workbench.datasets.empty_rows import with_gaps
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.table import Column, coded, nominal_column
from bdr_workbench.datasets.variable import Variable


def _starts_with_zero(variable: Variable) -> bool:
    if variable.has_header or not (variable.is_whole_file or variable.is_sheet):
        return False
    return len(variable.columns) <= 2 and [c.text(0) for c in variable.columns] in (
        ["0"],
        ["", "0"],
    )


def _below_header(column: Column, name: str) -> Column:
    rest = column.at(slice(1, None)).renamed(name)
    return rest if rest.texts is None else nominal_column(name, *coded(rest))


def _with_header(series: Variable, tables: Sequence[Variable], findings: Findings) -> Variable:
    lengths = {table.shape[0] for table in tables}
    if series.shape[0] in lengths or not _starts_with_zero(series):
        return series
    fitting = [t for t in tables if t.has_header and t.shape[0] == series.shape[0] - 1]
    if not fitting:
        return series
    assumed = (series.findings or findings).assumptions
    if "no header" in assumed:
        assumed.remove("no header")
    findings.assumptions.append(f"the first row of {series.name} is its header")
    if all(column.name != "0" for column in fitting[0].columns):
        findings.doubts.append(
            f"The 0 that starts {series.name} was read as the header that pandas writes, since "
            f"{fitting[0].name} has one row less. If it is a label, a row has been lost."
        )
    names = ["row names", "0"][-len(series.columns) :]
    columns = tuple(map(_below_header, series.columns, names))
    return replace(series, columns=columns, has_header=True, is_filled=None)


def _with_fitting_gaps(series: Variable, tables: Sequence[Variable]) -> Variable:
    """Empty rows among labels are missing labels, if the lengths then agree."""
    gapped = with_gaps(series)
    extra = [gapped.shape[0] - table.shape[0] for table in tables]
    has_header = _starts_with_zero(series) and any(table.has_header for table in tables)
    return gapped if 0 in extra or (has_header and 1 in extra) else series


def with_series_headers(variables: Sequence[Variable], findings: Findings) -> Sequence[Variable]:
    """Labels that start with 0, and are one too many for a table with a header, have one too."""
    tables = [v for v in variables if v.shape[1] > 1 and not _starts_with_zero(v)]
    variables = [_with_fitting_gaps(variable, tables) for variable in variables]
    if findings.given.header_row is not None:
        return variables
    return [_with_header(variable, tables, findings) for variable in variables]
