"""R's .rda, .RData and .rds files, once unpacked."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_array, check_bytes, check_table
from bdr_workbench.datasets.readers import r_check
from bdr_workbench.datasets.table import Column, nominal_column, text_column
from bdr_workbench.datasets.text import Source
from bdr_workbench.datasets.variable import Variable, array_variables, vector_column
from bdr_workbench.datasets.wording import unique_names
from bdr_workbench.phrases import quoted

_WORKSPACE = (b"RDX2\n", b"RDX3\n", b"RDA2", b"RDA3", b"RDB2\n", b"RDB3\n")
_OBJECT = (b"X\n\0\0\0", b"B\n\2\0\0\0", b"B\n\3\0\0\0", b"A\n2\n1", b"A\n3\n2")


def recognises(source: Source) -> bool:
    is_ascii = source.start.startswith(b"A")  # which a column of text could start like
    return source.start.startswith(_WORKSPACE) or (
        source.start.startswith(_OBJECT) and (not is_ascii or source.name.lower().endswith(".rds"))
    )


@dataclass(frozen=True)
class _Frame:
    columns: dict[str, Any] | list[Any]  # a list when there are none
    row_names: Any


def _factor(codes: Any, attributes: Mapping[str, Any]) -> Column:
    levels = [None if level is None else str(level) for level in attributes["levels"]]
    return nominal_column("", np.ma.filled(codes, 0) - 1, levels)


def _dates(unit: str) -> Any:
    def construct(values: Any, _: Mapping[str, Any]) -> Column:
        numbers: Floats = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)
        known = np.isfinite(numbers)
        moments, codes = np.unique(
            np.where(known, numbers, 0).astype(np.int64), return_inverse=True
        )
        texts = moments.astype(f"datetime64[{unit}]").astype(str).tolist()
        return text_column("", np.where(known, codes, -1), texts, aside="dates")

    return construct


_CONSTRUCTORS: dict[str | bytes, Any] = {
    "data.frame": lambda columns, attributes: _Frame(columns, attributes.get("row.names")),
    "factor": _factor,
    "ordered": _factor,
    "Date": _dates("D"),
    "POSIXct": _dates("s"),
}


def _columns(name: str, value: Any, findings: Findings) -> Iterator[Column]:
    """The columns of a vector, a factor or a matrix."""
    if isinstance(value, Column):
        yield replace(value, name=name)
    elif getattr(value, "ndim", 0) == 1:
        yield vector_column(name, np.asanyarray(value), findings)
    elif getattr(value, "ndim", 0) == 2:
        names = _column_names(value) or [f"{name} {n + 1}" for n in range(value.shape[1])]
        for title, values in zip(names, np.asanyarray(value).T, strict=True):
            yield vector_column(title, values, findings)
    else:
        findings.doubts.append(f"Column {quoted(name)} holds R lists, and was left out.")


def _column_names(matrix: Any) -> list[str]:
    """rdata makes an xarray of a matrix that has dimnames."""
    if hasattr(matrix, "coords") and matrix.ndim == 2 and matrix.dims[1] in matrix.coords:
        return [str(name) for name in matrix.coords[matrix.dims[1]].values]
    return []


def _table(name: str, columns: list[Column], findings: Findings) -> Iterator[Variable]:
    if columns and len(columns[0]):
        check_table(name or "The data frame", len(columns[0]), len(columns))
        names = unique_names(column.name for column in columns)
        named = (replace(c, name=title) for c, title in zip(columns, names, strict=True))
        yield Variable(name, tuple(named), has_header=True, findings=findings)


def _variables(name: str, value: Any, findings: Findings) -> Iterator[Variable]:
    own = findings.branch()
    if isinstance(value, _Frame) and isinstance(value.columns, dict):
        columns = [c for key, item in value.columns.items() for c in _columns(str(key), item, own)]
        if np.asarray(value.row_names).dtype.kind == "U" and len(value.row_names):
            # Last, so that the other columns keep the positions that they have in R.
            columns.append(
                replace(vector_column("row names", value.row_names, own), aside="row names")
            )
        yield from _table(name, columns, own)
    elif isinstance(value, Column):
        yield Variable(name, (replace(value, name=name or "values"),))
    elif isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value, 1)
        for key, item in items:
            yield from _variables(f"{name}${key}" if name else str(key), item, findings)
    elif _column_names(value):
        yield from _table(name, list(_columns(name, value, own)), own)
    elif hasattr(value, "ndim"):
        yield from array_variables(name, np.asanyarray(value), findings, column_major=True)


def _is_code_or_model(content: Any) -> bool:
    """A function or a formula, or a fitted model, which is a list that keeps its own call."""
    if content.info.type.name != "VEC":
        return content.info.type.name in ("CLO", "ENV", "LANG")
    return any(item.info.type.name == "LANG" for item in content.value)


def _objects(parsed: Any, source: Source, findings: Findings) -> Any:
    """What the file holds. One object that cannot be converted does not spoil a workspace."""
    from rdata.conversion import SimpleConverter

    converter = SimpleConverter(_CONSTRUCTORS, default_encoding=parsed.extra.encoding or "utf_8")
    if not source.start.startswith(_WORKSPACE):
        return converter.convert(parsed)
    objects, pair = {}, parsed.object
    while pair.tag is not None:
        name = str(converter.convert(pair.tag))
        content, pair = pair.value
        if _is_code_or_model(content):
            continue
        try:
            objects[name] = converter.convert(content)
        except (AssertionError, NotImplementedError):  # how rdata fails on what it lacks
            findings.doubts.append(
                f"{quoted(name)} in {source.name} is no plain R data, and was left out. If you "
                "need it, save it as a data frame."
            )
    return objects


def read(source: Source, findings: Findings) -> list[Variable]:
    from rdata import parser

    def checked(expand: Any) -> Any:
        def expand_sequence(state: Any) -> Any:
            check_array(source.name, [int(state.value[0])])  # R stores 1:n as just n
            return expand(state)

        return expand_sequence

    r_check.check(source, findings)
    check_bytes(source.name, source.size)
    expanders = {
        kind: checked(expand) if kind.startswith(b"compact_") else expand
        for kind, expand in parser.DEFAULT_ALTREP_MAP.items()
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about R classes, such as tibbles, read as their base
        parsed = parser.parse_data(source.path.read_bytes(), altrep_constructor_dict=expanders)
        findings.progress(0.5, f"Reading {source.name}")
        content = _objects(parsed, source, findings)
    return list(_variables("", content, findings))
