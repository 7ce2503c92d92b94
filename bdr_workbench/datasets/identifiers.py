"""Which columns name or number the rows, and so measure nothing."""

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.datasets.limits import MAX_CLASSES
from bdr_workbench.datasets.table import Column, Table
from bdr_workbench.datasets.wording import words_of

# Matched against a whole name, since "refractive index" and "number of rooms" are measurements.
_ID_NAMES = {
    *("index", "idx", "row", "rowname", "rownames", "rowid", "rownumber", "rowno", "rownum"),
    *("unnamed0", "identifier", "uuid", "serial", "serialno", "serialnumber", "srno", "slno"),
    *("sno", "samplecodenumber", "samplenumber", "sampleno", "caseno", "casenumber", "idnumber"),
    *("userid", "patientid", "sampleid", "customerid", "subjectid", "studentid"),
}
_DATE_WORDS = {"date", "datetime", "timestamp"}
_REMARK_WORDS = {"remark", "remarks", "comment", "comments", "notes"}
_FEWEST_COUNTED = 5
_MANY_ROWS = 50


def counts_rows(values: Floats) -> bool:
    """Whether the values run 1…n or 0…n-1."""
    return (
        len(values) >= _FEWEST_COUNTED
        and values[0] in (0, 1)
        and values[-1] - values[0] == len(values) - 1
        and bool((np.diff(values) == 1).all())
    )


def are_distinct_whole_numbers(values: Floats) -> bool:
    return all(
        (part == np.round(part)).all() and len(np.unique(part)) == len(part)
        for part in (values[:1000], values)  # the top settles most columns
    )


def could_number_rows(column: Column) -> bool:
    is_long = column.texts is None and len(column) >= _MANY_ROWS
    return is_long and are_distinct_whole_numbers(column.values)


def _are_record_numbers(table: Table, column: Column) -> bool:
    """Whether a column without a name holds long whole numbers, few of which come twice (as a
    patient seen again does), beside nothing but far smaller numbers."""
    top = column.values[:1000]
    if column.name != "column 1" or not ((top == np.round(top)) & (top >= 10_000)).all():
        return False
    others = [c.values[:1000] for c in table.columns[1:] if c.texts is None]
    return (
        len(np.unique(top)) >= 0.85 * len(top)
        and bool((top % 10).any())
        and len(others) > 1
        and not any((np.abs(values) > 1000).any() for values in others)
    )


def _is_named_as_id(column: Column) -> bool:
    words = words_of(column.name)
    if column.name == "#" or "".join(words) in _ID_NAMES or "id" in words[:1] + words[-1:]:
        top = column.values[:1000]
        # Mostly zeros is the count of a word that happens to be "id" or "index".
        return bool((np.isnan(top) | (top == np.round(top))).all() and (top == 0).mean() <= 0.5)
    return False


def reason_to_set_aside(table: Table, column: Column) -> str:
    """Why a column is no feature unless the user asks for it; empty for one that is."""
    if column.aside:
        return column.aside
    if np.isnan(column.values[0]) and np.isnan(column.values).all():
        return "empty"
    if _is_named_as_id(column):
        return "an ID"
    words = words_of(column.name)
    if _DATE_WORDS.intersection(words[-1:]) or words[:2] == ["date", "of"]:
        return "dates"  # whether as text, as 20240131 or as a spreadsheet's count of days
    if column.texts is not None:
        count = len(column.texts)
        if _REMARK_WORDS.intersection(words) or (
            count == 1 and np.isnan(column.values).mean() > 0.9
        ):
            return "remarks"
        nearly_unique = (count >= 10 and count > 0.8 * len(column)) or (
            40 <= count <= MAX_CLASSES and count > 0.6 * np.isfinite(column.values).sum()
        )
        return "names" if not column.stray and (nearly_unique or count > MAX_CLASSES) else ""
    if counts_rows(column.values):
        return "row numbers"
    if column is not table.columns[0] or len(column) < _MANY_ROWS:
        return ""
    return "an ID" if could_number_rows(column) or _are_record_numbers(table, column) else ""
