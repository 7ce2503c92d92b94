"""One column from its pieces in several tables, typed as if they had been one file."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bdr_workbench.arrays import Integers
from bdr_workbench.datasets.cells import ALWAYS_MISSING, MISSING_AMONG_NUMBERS, SPELLING_OPTIONS
from bdr_workbench.datasets.identifiers import counts_rows
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import MAX_CATEGORIES, MAX_CLASSES
from bdr_workbench.datasets.numerals import is_number
from bdr_workbench.datasets.table import Column, coded, distinct, text_column
from bdr_workbench.datasets.units import unit_clash, unit_notes
from bdr_workbench.datasets.vocabulary import Vocabulary, readings
from bdr_workbench.phrases import quoted


def _holds_only_gaps(piece: Column) -> bool:
    """With no number beside it, a marker such as "unknown" was read as a word."""
    return piece.texts is not None and all(
        text.casefold() in MISSING_AMONG_NUMBERS for text in piece.texts
    )


def _has_numbers(piece: Column) -> bool:
    return piece.texts is None and not np.isnan(piece.values).all()


def _is_matched(piece: Column) -> bool:
    return not piece.aside and len(piece.texts or ()) <= MAX_CATEGORIES


def _in_terms_of(
    known: Vocabulary, piece: Column, findings: Findings, is_test: bool
) -> tuple[Integers, list[str]]:
    """The piece as codes into names, spelled as those that are known. A gap's name is empty."""
    if not _is_matched(piece):
        codes, names = coded(piece)
        return codes + 1, ["", *names]
    codes, cells = readings(piece)
    may_respell = findings.given.merge_spellings is not False and len(cells) <= MAX_CLASSES
    names = []
    for written, read in cells:
        name = known.find(written, read)
        if name is None:
            name = "" if is_test and read.casefold() in ALWAYS_MISSING else read
        elif name not in (written, read) and not is_number(name):
            if may_respell:
                findings.doubts.append(
                    f"In column {quoted(piece.name)}, one file has {quoted(name)} and another has "
                    f"{quoted(read)}. They were read as one."
                )
                findings.offer("merge_spellings", SPELLING_OPTIONS)
            else:
                name = read
        names.append(name)
    return codes, names


def _stray(pieces: Sequence[Column], names: Sequence[list[str]], is_test: bool) -> str:
    """Numbers beside words are a fault, unless another piece has most of them as categories."""
    named = list(zip(pieces, names, strict=True))
    suspects = [
        (piece, own)
        for piece, own in named
        if piece.stray or (piece.texts is None and len(distinct(piece.values)) > 12)
    ]
    if not suspects:
        return ""
    models = named[:1] if is_test else named
    categories = {name for p, own in models if p.texts and not p.stray for name in own}
    faulty = [p for p, own in suspects if sum(n in categories for n in own) <= len(own) / 2]
    stray = next((piece.stray for piece in faulty if piece.stray), "")
    if stray or not faulty:
        return stray
    word = next((piece.texts[0] for piece in pieces if piece.texts), "")
    return (
        f"Column {quoted(pieces[0].name)} holds numbers in one file and words such as "
        f"{quoted(word)} in another. Check that the files have the same columns."
    )


def _vocabulary(pieces: Sequence[Column], findings: Findings, is_test: bool) -> Vocabulary:
    """Training rows settle the names. Among equals, text does, and then numbers as written."""
    known = Vocabulary()
    for piece in pieces[:1] if is_test else sorted(pieces, key=lambda piece: piece.texts is None):
        if piece.texts is None and piece.spelling and not is_test:
            cells = readings(piece)[1]
            known.add(text for text, read in cells if read and not known.find(text, read))
        elif _is_matched(piece):
            known.add(_in_terms_of(known, piece, findings.branch(), is_test=False)[1])
    return known


def _report_case_twins(column: str, names: Sequence[list[str]], findings: Findings) -> None:
    """Short codes stay apart, since case can count in them."""
    first = {name.casefold(): name for name in names[0][: MAX_CLASSES + 1]}
    twins = (n for own in names[1:] for n in own[: MAX_CLASSES + 1] if n.casefold() in first)
    if twin := next((name for name in twins if name not in names[0]), None):
        findings.doubts.append(
            f"In column {quoted(column)}, one file has {quoted(first[twin.casefold()])} and "
            f"another has {quoted(twin)}. They were kept apart. Spell them alike to join them."
        )


def _stacked_texts(pieces: Sequence[Column], findings: Findings, is_test: bool) -> Column:
    known = _vocabulary(pieces, findings, is_test)
    texts: list[str | None] = []
    all_codes, all_names = [], []
    for index, piece in enumerate(pieces):
        codes, names = _in_terms_of(known, piece, findings, is_test and index > 0)
        all_codes.append(codes + len(texts))
        all_names.append(names)
        texts += [name or None for name in names]
    _report_case_twins(pieces[0].name, all_names, findings)
    stray = _stray(pieces, all_names, is_test)
    return text_column("", np.concatenate(all_codes), texts, stray=stray)


def stack_column(pieces: Sequence[Column], findings: Findings, *, is_test: bool = False) -> Column:
    """With `is_test`, the first piece is the training rows and the others are test rows."""
    first = pieces[0]
    if not first.aside and all(counts_rows(p.values) and p.texts is None for p in pieces):
        first = replace(first, aside="row numbers")
    if not is_test and any(piece.written is not None for piece in pieces):
        cells = [np.array(piece.cells(slice(None)), dtype="T") for piece in pieces]
        first = replace(first, written=np.concatenate(cells))
    numeric = [piece for piece in pieces if _has_numbers(piece)]
    clash = unit_clash(numeric)
    has_words = any(
        piece.texts is not None and not (numeric and _holds_only_gaps(piece)) for piece in pieces
    )
    if has_words or clash or (is_test and first.texts is not None):
        merged = _stacked_texts(pieces, findings, is_test)
    else:
        findings.doubts += [note for piece in numeric for note in unit_notes(piece, numeric[0])]
        parts = [p.values if p.texts is None else np.full(len(p), np.nan) for p in pieces]
        merged = Column("", np.concatenate(parts))
    return replace(
        first,
        values=merged.values,
        levels=merged.texts,
        spelling=None,
        stray=clash or merged.stray,
        test_gap=next((piece.test_gap for piece in pieces if piece.test_gap), ""),
    )
