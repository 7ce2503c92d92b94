"""The text that Octave's `save` writes by default, often under the extension .mat."""

import math
import re

import numpy as np

from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_array
from bdr_workbench.datasets.text import Source
from bdr_workbench.datasets.variable import Variable, array_variables
from bdr_workbench.phrases import quoted

_ENTRY = re.compile(r"^# name: (\S+)\n# type: (?:global )?(.+)\n", re.MULTILINE)
_SHAPE = re.compile(r"# rows: (\d+)\n# columns: (\d+)\n|# ndims: \d+\n([ \d]+)\n")
_STRING = re.compile(r"^# length: \d+\n(.*)", re.MULTILINE)
_NUMBERS = re.compile(r"(?:(?:u?int\d+|bool|float) )?matrix")
_IN_CELL = "<cell-element>"
_NO_DATA = ("scalar", "bool", "struct", "string", "diagonal matrix")


def recognises(source: Source) -> bool:
    return source.head.startswith("# ") and _ENTRY.search(source.head, 0, 1000) is not None


def read(source: Source, findings: Findings) -> list[Variable]:
    parts = _ENTRY.split(source.text())
    entries = list(zip(parts[1::3], parts[2::3], parts[3::3], strict=True))
    variables = []
    for at, (name, kind, body) in enumerate(entries):
        findings.progress(at / len(entries), f"Reading {source.name}")
        if name == _IN_CELL:
            continue
        if kind == "cell":
            cells = entries[at + 1 : at + 1 + math.prod(_shape(name, body)[0])]
            if all(own.endswith("string") for _, own, _ in cells):
                words = ["".join(_STRING.findall(text)) for _, _, text in cells]
                table = np.array(words).reshape(_shape(name, body)[0], order="F")
                variables += array_variables(name, table, findings)
            else:
                for number, (_, own, text) in enumerate(cells, 1):
                    variables += _variables(f"{name}{{{number}}}", own, text, findings)
        else:
            variables += _variables(name, kind, body, findings)
    return variables


def _shape(name: str, body: str) -> tuple[list[int], re.Match[str]]:
    if (match := _SHAPE.match(body)) is None:
        raise ValueError(f"{name} has no size")
    shape = list(map(int, " ".join(match.groups("")).split()))
    check_array(name, shape)
    return shape, match


def _variables(name: str, kind: str, body: str, findings: Findings) -> list[Variable]:
    if _NUMBERS.fullmatch(kind):
        shape, match = _shape(name, body)
        values = np.fromstring(re.sub(r"NA\b", "nan", body[match.end() :]), sep=" ")
        # Rows and columns are written as they are seen, and more axes in the order of memory.
        array = values.reshape(shape, order="F") if match[3] else values.reshape(shape)
        return array_variables(name, array, findings, column_major=True)
    if kind.endswith("string"):
        return array_variables(name, np.array(_STRING.findall(body)), findings)
    if not kind.endswith(_NO_DATA):
        findings.doubts.append(
            f"{quoted(name)} is of Octave's type {quoted(kind)}, and was not read. If you need it, "
            "save the file with the option -v7."
        )
    return []
