"""A column with too many different texts to look at each: IDs, time stamps, or measurements with a
word among them. It gives what `read_coded` would, and leaves every other case to that."""

from typing import Any

import numpy as np

from bdr_workbench.arrays import Integers
from bdr_workbench.datasets import numerals
from bdr_workbench.datasets.cells import (
    ALWAYS_MISSING,
    MISSING_AMONG_NUMBERS,
    Origin,
    are_dates,
    missing_markers,
    read_coded,
    report_stray,
    sample_of,
)
from bdr_workbench.datasets.limits import MAX_CATEGORIES
from bdr_workbench.datasets.packed import Packed, PackedTexts, sorted_codes
from bdr_workbench.datasets.table import Column

_DIGITS_AS_ONES = bytes.maketrans(b"0123456789", b"1" * 10)


def read_packed(name: str, cells: Packed, origin: Origin) -> Column:
    codes, texts = sorted_codes(cells)
    del cells
    column = None
    if len(texts) > MAX_CATEGORIES:
        sample = list(sample_of(PackedTexts(texts)))
        numbers = sum(map(numerals.is_number, sample))
        if are_dates(sample):
            gaps = _markers_in(texts, MISSING_AMONG_NUMBERS, origin)
            column = _column(name, codes, texts, gaps, aside="dates")
        elif numbers < len(sample) / 3:
            column = _column(name, codes, texts, _markers_in(texts, ALWAYS_MISSING, origin))
        else:
            column = _with_strays(name, codes, texts, origin)
    return read_coded(name, codes, list(PackedTexts(texts)), origin) if column is None else column


def _markers_in(texts: Packed, usual: set[str], origin: Origin) -> list[int]:
    """Where the markers of a missing value are among the sorted texts."""
    markers = missing_markers(usual, origin.findings)
    spellings = {s.encode() for m in markers for s in (m, m.upper(), m.title(), m.capitalize())}
    # Searching for a longer text would copy the whole array to make it as wide.
    fitting = np.array([s for s in spellings | {b"NaN"} if len(s) <= texts.itemsize], texts.dtype)
    places = np.searchsorted(texts, fitting).clip(max=len(texts) - 1)
    return [int(place) for place in places[texts[places] == fitting]]


def _column(name: str, codes: Integers, texts: Packed, gaps: list[int], **facts: Any) -> Column:
    if not gaps:
        return Column(name, codes.astype(float), PackedTexts(texts), **facts)
    is_kept = np.ones(len(texts), dtype=bool)
    is_kept[gaps] = False
    lookup = np.where(is_kept, np.cumsum(is_kept) - 1, np.nan)
    return Column(name, lookup[codes], PackedTexts(texts[is_kept]), **facts)


def _with_strays(name: str, codes: Integers, texts: Packed, origin: Origin) -> Column | None:
    """The column, if it is numbers with a few words among them."""
    # With every digit made a 1, a million numbers have only a few shapes to check.
    shapes = np.frombuffer(texts.tobytes().translate(_DIGITS_AS_ONES), texts.dtype)
    kinds: set[bytes] = set()
    for start in range(0, len(shapes), 2**16):
        kinds.update(shapes[start : start + 2**16].tolist())
        if len(kinds) > MAX_CATEGORIES:
            return None
    odd_shapes = [shape for shape in kinds if not numerals.is_number(shape.decode())]
    odd = np.flatnonzero(np.isin(shapes, np.array(odd_shapes, texts.dtype))).tolist()
    levels, markers = PackedTexts(texts), missing_markers(MISSING_AMONG_NUMBERS, origin.findings)
    gaps = [index for index in odd if levels[index].casefold() in markers]
    words = sorted(set(odd) - set(gaps))
    rows = np.flatnonzero(np.isin(codes, words))
    if not 0 < len(rows) <= 0.01 * len(codes):
        return None
    in_order = [levels[code] for code in dict.fromkeys(codes[rows].tolist())]
    stray = report_stray(name, in_order, rows, origin)
    return _column(name, codes, texts, gaps, stray=stray)
