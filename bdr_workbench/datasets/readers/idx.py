"""The IDX arrays in which MNIST and its relatives are published."""

import numpy as np

from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_array
from bdr_workbench.datasets.text import Source
from bdr_workbench.datasets.variable import Variable, array_variables

_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}


def recognises(source: Source) -> bool:
    start = source.start
    return len(start) > 8 and start[:2] == b"\0\0" and start[2] in _TYPES and 1 <= start[3] <= 4


def read(source: Source, findings: Findings) -> list[Variable]:
    kind, axes = source.start[2:4]
    shape = np.frombuffer(source.start, ">u4", axes, offset=4).tolist()
    check_array(source.name, shape)
    array = np.fromfile(source.path, _TYPES[kind], offset=4 + 4 * axes).reshape(shape)
    return array_variables("", array, findings)
