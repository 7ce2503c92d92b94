"""Orange's .tab files: a row of names, a row of types and a row of roles."""

import re
from dataclasses import replace
from itertools import zip_longest

from bdr_workbench.datasets.grid import Grid
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.readers.delimited import read_grid
from bdr_workbench.datasets.readers.dialect import Dialect
from bdr_workbench.datasets.table import Column
from bdr_workbench.datasets.text import Source
from bdr_workbench.datasets.variable import Variable

_NUMERIC = {"c", "continuous", "numeric", "n"}
_NOMINAL = {"d", "discrete", "categorical"}
_OTHER = {"s", "string", "text", "t", "time"}
_ASIDE = {"m", "meta", "i", "ignore", "w", "weight"}
_LABEL = {"c", "class"}
_FLAGGED = re.compile(r"([cmi][CDST]?|[CDST][cmi]?)#(.+)")  # the one-row header: cD#species


def _header(source: Source, separator: str) -> list[list[str]]:
    lines = source.head.split("\n", 3)[:3]
    return [[cell.strip().strip('"') for cell in line.split(separator)] for line in lines]


def _has_three_rows(header: list[list[str]]) -> bool:
    if len(header) < 3 or len(header[0]) < 2:
        return False
    _, types, roles = header
    known = _NUMERIC | _NOMINAL | _OTHER
    flags = " ".join(roles).split()
    return (
        any(kind in known for kind in types)
        and all(kind in known or not kind or " " in kind for kind in types)
        and all(flag in _ASIDE | _LABEL or "=" in flag for flag in flags)
        # Data in one-letter codes can spell types and roles too, but it leaves no cell empty.
        and ("" in roles or len(roles) < len(types) or any(len(flag) > 1 for flag in flags))
    )


def _separator(source: Source) -> str | None:
    for separator in "\t,":
        header = _header(source, separator)
        flagged = sum(bool(_FLAGGED.fullmatch(name)) for name in header[0])
        if _has_three_rows(header) or (flagged and len(header[0]) > 1):
            return separator
    return None


def recognises(source: Source) -> bool:
    return _separator(source) is not None


def _declared(column: Column, kind: str, flags: set[str]) -> Column:
    return replace(
        column,
        is_label=bool(flags & _LABEL),
        is_nominal=kind in _NOMINAL or " " in kind,
        aside="not a feature in the file" if flags & _ASIDE or kind in _OTHER else column.aside,
    )


def read(source: Source, findings: Findings) -> list[Variable]:
    separator = _separator(source) or "\t"
    header = _header(source, separator)
    findings.show(
        source.name, enumerate((line.split(separator) for line in source.head.split("\n")), 1)
    )
    if three_rows := _has_three_rows(header):
        facts = [(n, kind, set(r.split())) for n, kind, r in zip_longest(*header, fillvalue="")]
    else:
        matches = [(name, _FLAGGED.fullmatch(name)) for name in header[0]]
        facts = [
            (m[2], m[1].strip("cmi").lower(), set(m[1].strip("CDST"))) if m else (name, "", set())
            for name, m in matches
        ]
    names = tuple(name for name, _, _ in facts)
    grid = Grid(source.name, "line", 4 if three_rows else 2, names, len(names), None)
    table = read_grid(source, Dialect(separator), grid, findings)
    declared = {name: fact[1:] for name, fact in zip(grid.names, facts, strict=True)}
    columns = (_declared(c, *declared.get(c.name, ("", set()))) for c in table.columns)
    return [replace(table, columns=tuple(columns))]
