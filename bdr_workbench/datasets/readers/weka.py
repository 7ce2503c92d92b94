"""Weka's ARFF text, dense or sparse."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.datasets.dataset import are_numbers
from bdr_workbench.datasets.label_guess import PLAINLY_NAMED, name_score
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_table
from bdr_workbench.datasets.numerals import is_date
from bdr_workbench.datasets.table import Column, nominal_column, text_column
from bdr_workbench.datasets.text import Source
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import counted, quoted

_RELATION = re.compile(r"(?:[ \t]*(?:%.*)?\n)*[ \t]*@relation\b", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""@attribute\s+("[^"]*"|'[^']*'|[^\s{]+)\s*(.*)""", re.IGNORECASE)
_VALUE = re.compile(r"""'[^']*'|"[^"]*"|\S+""")
_BATCH_CELLS = 200_000


def recognises(source: Source) -> bool:
    return _RELATION.match(source.head) is not None


def _plain_declaration(line: str) -> str:
    """A header line in the subset that liac-arff reads rightly. It has no dates, cuts the
    fraction off an "integer", and stumbles over tabs and ranges, all of which Weka accepts."""
    if line.lower().startswith("@relation"):
        return "@relation data"
    if not (match := _ATTRIBUTE.fullmatch(line)):
        return line
    name, kind = match.groups()
    if kind.lower().startswith(("integer", "real", "numeric")):
        kind = "numeric"
    elif kind.lower().startswith(("date", "string")):
        kind = "string"
    return f"@attribute {name} {kind[: kind.rfind('}') + 1] or kind}"


class _Lines:
    """The lines of the file, remembering the last one handed out for the sake of messages."""

    def __init__(self, lines: list[str], header: int) -> None:
        self.lines, self._header, self.number = lines, header, 0

    def __iter__(self) -> Iterator[str]:
        for line in self.lines:
            self.number += 1
            if self.number <= self._header:
                yield _plain_declaration(line.strip())
            else:  # Weka also takes spaces and tabs between values
                row = line.rstrip().removesuffix(",")
                yield row if "," in row or "{" in row else ",".join(_VALUE.findall(row))


def _fault(source: Source, lines: _Lines, attributes: Sequence[tuple[str, Any]]) -> InputError:
    line = lines.lines[lines.number - 1].strip()
    place = f"Line {lines.number} of {source.name}"
    cells = [cell.strip().strip("'\"") for cell in line.split(",")]
    if attributes and not line.startswith("{"):
        if len(cells) != len(attributes):
            return InputError(
                f"{place} has {counted(len(cells), 'value')}, but the file declares "
                f"{counted(len(attributes), 'attribute')}. Correct that line."
            )
        for cell, (name, kind) in zip(cells, attributes, strict=True):
            fits = are_numbers([cell]) if kind == "NUMERIC" else kind == "STRING" or cell in kind
            if not fits and cell != "?":
                return InputError(
                    f"{place} has {quoted(cell)} in column {quoted(name)}, which its @attribute "
                    "line does not allow. Correct the value, or write ? if it is missing."
                )
    return InputError(f"{place} is not valid ARFF: {quoted(line)}. Correct that line.")


def _column(name: str, kind: Any, values: Floats, strings: dict[str, int]) -> Column:
    if kind == "NUMERIC":
        return Column(name, values)
    codes = np.nan_to_num(values, nan=-1).astype(np.intp)
    if kind != "STRING":
        return nominal_column(name, codes, kind)
    return text_column(
        name, codes, list(strings), aside="dates" if all(map(is_date, strings)) else ""
    )


def read(source: Source, findings: Findings) -> list[Variable]:
    import arff

    text = source.text().split("\n")
    kept = ((n, line) for n, line in enumerate(text, 1) if line.strip()[:1] not in ("", "%"))
    findings.show(source.name, ((number, [line]) for number, line in kept))
    header = next((n for n, line in enumerate(text, 1) if line.strip().lower()[:5] == "@data"), 0)
    rows = sum(line.lstrip()[:1] not in ("", "%") for line in text[header:])
    if not header or not rows:
        raise InputError(f"{source.name} has no rows under a @data line. Choose another file.")
    lines = _Lines(text, header)
    attributes: list[tuple[str, Any]] = []
    try:
        content = arff.load(lines, encode_nominal=True, return_type=arff.DENSE_GEN)
        attributes = content["attributes"]
        check_table(source.name, rows, len(attributes))
        values = np.empty((rows, len(attributes)), order="F")
        strings: dict[int, dict[str, int]] = {
            index: {} for index, (_, kind) in enumerate(attributes) if kind == "STRING"
        }
        step = max(1, _BATCH_CELLS // len(attributes))
        for start in range(0, rows, step):
            findings.progress(start / rows, f"Reading {source.name}")
            batch = list(islice(content["data"], step))
            for index, seen in strings.items():
                for row in batch:
                    if row[index] is not None:
                        row[index] = seen.setdefault(row[index], len(seen))
            values[start : start + step] = np.array(batch, dtype=float)
    except InputError:
        raise
    except (arff.ArffException, ValueError) as error:
        raise _fault(source, lines, attributes) from error

    columns = [
        _column(name, kind, values[:, index], strings.get(index, {}))
        for index, (name, kind) in enumerate(attributes)
    ]
    # Weka takes the last attribute as the class, unless another is plainly named as one.
    if isinstance(attributes[-1][1], list) and not any(
        name_score(name) >= PLAINLY_NAMED and isinstance(kind, list)
        for name, kind in attributes[:-1]
    ):
        columns[-1] = replace(columns[-1], is_label=True)
    return [Variable("", tuple(columns), has_header=True)]
