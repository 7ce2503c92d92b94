"""One reader per format. Each turns a file into named tables or arrays, and guesses no roles."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_bytes
from bdr_workbench.datasets.readers import (
    delimited,
    idx,
    libsvm,
    matlab,
    names,
    npy,
    octave,
    orange,
    r,
    spreadsheet,
    weka,
)
from bdr_workbench.datasets.text import Source, opening
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.errors import Cancelled, InputError


@dataclass(frozen=True)
class Format:
    title: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source, Findings], list[Variable]]


# The first that recognises the content reads it, so binary formats precede text.
FORMATS = (
    Format("IDX", idx.recognises, idx.read),
    Format("MATLAB", matlab.recognises, matlab.read),
    Format("NumPy", npy.recognises, npy.read),
    Format("Spreadsheet", spreadsheet.recognises, spreadsheet.read),
    Format("R", r.recognises, r.read),
    Format("Octave", octave.recognises, octave.read),
    Format("ARFF", weka.recognises, weka.read),
    Format("LIBSVM", libsvm.recognises, libsvm.read),
    Format("Orange", orange.recognises, orange.read),
    Format("Text", lambda _: True, delimited.read),
)

_UNPACKERS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_NOT_TABLES = {
    **dict.fromkeys(
        (b"\x80\2", b"\x80\3", b"\x80\4", b"\x80\5"),
        "a Python pickle, which is never loaded because it can run code",
    ),
    b"%PDF": "a PDF document",
    b"PAR1": "a Parquet file",
    b"\x89HDF": "an HDF5 file",
    b"<!DOCTYPE": "a web page",
    b"<html": "a web page",
    b"<?xml": "an XML document",
    b"version https://git-lfs": "a Git LFS pointer to a file that was not downloaded",
}


@contextmanager
def _unpacked(path: Path, findings: Findings) -> Iterator[Source]:
    """The file or, if it is compressed, a copy unpacked on disk, where its size costs no memory."""
    source = Source(path.name, path)
    with opening(path):
        start = source.start
    unpack = next((use for magic, use in _UNPACKERS.items() if start.startswith(magic)), None)
    if unpack is None:
        yield source
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, "unpacked")
        with (
            _damage_reported(path.name, "compressed"),
            unpack(path) as packed,
            copy.open("wb") as file,
        ):
            while data := packed.read(2**23):
                check_bytes(path.name, file.tell() + len(data))
                file.write(data)
                findings.progress(0.0, f"Unpacking {path.name}")
        yield Source(path.name, copy)


@contextmanager
def _damage_reported(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except (InputError, Cancelled, KeyboardInterrupt, SystemExit):
        raise
    except MemoryError as error:
        raise InputError(f"There is not enough memory for {name}. Open a part of it.") from error
    except BaseException as error:
        # The libraries raise anything at all on damaged input; a Rust panic is no Exception.
        raise InputError(
            f"{name} is damaged or is not a readable {kind} file "
            f"({str(error)[:120] or type(error).__name__}). Save or download it again."
        ) from error


def read_source(source: Source, findings: Findings) -> list[Variable]:
    findings.progress(0.0, f"Reading {source.name}")
    for magic, kind in _NOT_TABLES.items():
        if source.start[:100].lstrip().startswith(magic):
            raise InputError(f"{source.name} is {kind}. Save the data as CSV and open that.")
    with _damage_reported(source.name, "data"):
        chosen = next(each for each in FORMATS if each.recognises(source))
    with _damage_reported(source.name, chosen.title):
        variables = chosen.read(source, findings)
    if not variables:
        raise InputError(f"{source.name} holds no table or array. Choose another file.")
    return variables


def read_file(path: Path, findings: Findings) -> list[Variable]:
    with _unpacked(path, findings) as source:
        variables = read_source(source, findings)
    if not variables[0].name:
        variables[0] = names.described(variables[0], path, findings)
    return [replace(variable, path=path) for variable in variables]
