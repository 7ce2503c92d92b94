"""The .bdr file: a zip archive of project.json and the table's numbers. Nothing in it is code."""

import json
import re
import zipfile
import zlib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import IO, Any, NoReturn

import numpy as np

from bdr_workbench.datasets import Column, Layout, Table
from bdr_workbench.datasets.column_block import gathered
from bdr_workbench.datasets.limits import check_table
from bdr_workbench.datasets.text import opening
from bdr_workbench.errors import InputError
from bdr_workbench.model.document import Choices, from_plain, to_plain
from bdr_workbench.model.project import Project
from bdr_workbench.model.source import Source

FORMAT, VERSION = "bdr-workbench project", 1
_INDEX, _NUMBERS, _SPLIT = "project.json", "columns.f64", "test-rows.u8"
_LARGEST_INDEX = 2**30
_TEMPLATE = re.compile(r"[^{}]*\{\}[^{}]*")
_DAMAGE = (
    ValueError, KeyError, EOFError, OverflowError, RuntimeError, zipfile.BadZipFile, zlib.error
)  # fmt: skip


@dataclass(frozen=True)
class _ColumnFacts:
    name: str
    levels: tuple[str, ...] | None = None
    is_label: bool = False
    is_nominal: bool = False
    aside: str = ""
    template: str = "{}"
    stray: str = ""
    test_gap: str = ""


@dataclass(frozen=True)
class _DataFacts:
    name: str
    rows: int
    columns: tuple[_ColumnFacts, ...]
    image_shape: tuple[int, int] | None = None
    pixels: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    layout: Layout = field(default_factory=Layout)
    assumptions: tuple[str, ...] = ()
    painted: bool = False


def write_project(project: Project, stream: IO[bytes]) -> None:
    """The paths of the data files are left out: they would tell others about this computer."""
    source, table = project.source, project.source.table
    columns = tuple(
        _ColumnFacts(**{each.name: getattr(column, each.name) for each in fields(_ColumnFacts)})
        for column in table.columns
    )
    data = _DataFacts(
        table.name,
        len(table),
        columns,
        table.image_shape,
        table.pixels,
        table.unused,
        source.layout,
        source.assumptions,
        source.painted,
    )
    index = {"format": FORMAT, "version": VERSION, "data": data, "choices": Choices.of(project)}
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_INDEX, json.dumps(to_plain(index), allow_nan=False))
        with archive.open(_NUMBERS, "w", force_zip64=True) as numbers:
            for column in table.columns:
                numbers.write(column.values.astype("<f8", copy=False).tobytes())
        if table.is_test is not None:
            archive.writestr(_SPLIT, table.is_test.tobytes())


def read_project(path: Path) -> Project:
    with opening(path), path.open("rb") as stream:
        return _read(path.name, stream)


def _read(name: str, stream: IO[bytes]) -> Project:
    try:
        with zipfile.ZipFile(stream) as archive:
            index = _index(archive)
            if index["version"] <= VERSION:
                return _project(archive, index)
    except (*_DAMAGE, OSError) as error:
        detail = error.args[0] if error.args and isinstance(error.args[0], str) else "it ends early"
        raise InputError(
            f"{name} is damaged or is no BDR Workbench project ({detail.rstrip('.')}). "
            "Ask for a new copy, or open a backup."
        ) from error
    raise InputError(
        f"{name} was saved by a newer BDR Workbench (format {index['version']}; this one reads up "
        f"to {VERSION}). Update the program to open it."
    )


def _index(archive: zipfile.ZipFile) -> dict[str, Any]:
    if archive.getinfo(_INDEX).file_size > _LARGEST_INDEX:
        raise ValueError("its description is too large")
    index = json.loads(archive.read(_INDEX), parse_constant=_refuse_constant)
    if not isinstance(index, dict) or index.get("format") != FORMAT:
        raise ValueError("it does not name the format")
    if not isinstance(index.get("version"), int):
        raise ValueError("it has no version")
    return index


def _refuse_constant(text: str) -> NoReturn:
    raise ValueError(f"{text} is not a number")


def _project(archive: zipfile.ZipFile, index: dict[str, Any]) -> Project:
    data, choices = (
        from_plain(index.get("data"), _DataFacts),
        from_plain(index.get("choices"), Choices),
    )
    check_table("its table", data.rows, len(data.columns))
    names = {column.name for column in data.columns}
    if not names or len(names) < len(data.columns) or choices.roles is None:
        raise ValueError("its columns are not described")
    if archive.getinfo(_NUMBERS).file_size != 8 * data.rows * len(data.columns):
        raise ValueError("its table has the wrong size")
    if data.image_shape and np.prod(data.image_shape) != len(data.pixels):
        raise ValueError("its images have the wrong size")
    with archive.open(_NUMBERS) as numbers:
        columns = tuple(_column(facts, numbers.read(8 * data.rows)) for facts in data.columns)
    is_test = None
    if _SPLIT in archive.namelist():
        if archive.getinfo(_SPLIT).file_size != data.rows:
            raise ValueError("its test split has the wrong size")
        is_test = np.frombuffer(archive.read(_SPLIT), dtype=np.uint8) > 0
    table = Table(data.name, columns, is_test, data.image_shape, data.pixels, data.unused)
    source = Source(
        gathered(table, choices.roles), None, data.layout, data.assumptions, data.painted
    )
    return choices.applied_to(source, choices.roles)


def _column(facts: _ColumnFacts, raw: bytes) -> Column:
    values = np.frombuffer(raw, dtype="<f8").astype(float)
    if facts.levels is not None:
        codes = values[~np.isnan(values)]
        if not ((codes >= 0) & (codes < len(facts.levels)) & (codes == np.floor(codes))).all():
            raise ValueError(f"column {facts.name} refers to text that it does not hold")
    if not _TEMPLATE.fullmatch(facts.template):
        raise ValueError(f"column {facts.name} has a faulty number format")
    return Column(values=values, **vars(facts))
