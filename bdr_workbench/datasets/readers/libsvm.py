"""LIBSVM text: a label, then index:value for each feature that is not zero."""

import io
import re

import numpy as np

from bdr_workbench.datasets.dataset import PLAIN_NUMBER
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_table
from bdr_workbench.datasets.table import Column
from bdr_workbench.datasets.text import Source
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import quoted

_NUMBER = PLAIN_NUMBER.pattern
_PAIR = re.compile(rf"(?:\d+|qid):(?:{_NUMBER}|nan)", re.IGNORECASE)
_BLOCK_BYTES = 2**22


def _fields(line: str) -> list[str]:
    return line.partition("#")[0].split()


def recognises(source: Source) -> bool:
    rows = [fields for line in source.head.split("\n", 50)[:50] if (fields := _fields(line))]
    pairs = [field for row in rows for field in row[1:20]]
    return (
        len(pairs) > 0
        and sum(bool(_PAIR.fullmatch(pair)) for pair in pairs) > 0.8 * len(pairs)
        and all(PLAIN_NUMBER.fullmatch(row[0].split(",")[0]) for row in rows[:1])
    )


def _fault(source: Source) -> InputError:
    """scikit-learn does not say where a file goes wrong, so look for the place."""
    for number, line in enumerate(source.text().split("\n"), 1):
        last = -1
        for position, field in enumerate(_fields(line)):
            is_valid = (_PAIR if position else PLAIN_NUMBER).fullmatch(field) is not None
            if is_valid and position and (index := field.partition(":")[0]).isdecimal():
                check_table(source.name, number, int(index))
                is_valid, last = int(index) > last, int(index)
            if not is_valid:
                return InputError(
                    f"Line {number} of {source.name} has {quoted(field)} in column {position + 1}. "
                    "A LIBSVM line is one numeric label, then index:value pairs in rising order."
                )
    return InputError(f"{source.name} is not valid LIBSVM text. Save it again.")


def read(source: Source, findings: Findings) -> list[Variable]:
    from sklearn.datasets import load_svmlight_file

    findings.show(source.name, enumerate(map(_fields, source.head.split("\n")), 1))
    blocks = []
    rows = width = 0
    with source.open_lines() as stream:
        while data := stream.read(_BLOCK_BYTES) + stream.readline():
            lines = io.BytesIO(data.removeprefix("\ufeff".encode()))
            try:
                matrix, labels = load_svmlight_file(lines, zero_based=True)
            except (ValueError, OverflowError) as error:
                raise _fault(source) from error
            rows, width = rows + len(labels), max(width, matrix.shape[1])
            check_table(source.name, rows, width)
            blocks.append((matrix, labels))
            findings.progress(min(1.0, stream.tell() / source.size), f"Reading {source.name}")
    values = np.zeros((rows, width), order="F")
    start = 0
    for matrix, labels in blocks:
        values[start : start + len(labels), : matrix.shape[1]] = matrix.toarray()
        start += len(labels)
    first = 0 if any((matrix.indices == 0).any() for matrix, _ in blocks) else 1
    label = Column("label", np.concatenate([labels for _, labels in blocks]), is_label=True)
    features = (Column(f"feature {index}", values[:, index]) for index in range(first, width))
    return [Variable("", (label, *features), has_header=True, pads_with_zeros=True)]
