"""From the cells of one column, as they were written, to a Column."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias, TypeVar
from unicodedata import normalize

import numpy as np

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.datasets import numerals
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import MAX_CATEGORIES
from bdr_workbench.datasets.table import Column, text_column
from bdr_workbench.datasets.wording import spell_number
from bdr_workbench.phrases import counted, quoted

Cell: TypeAlias = str | float
Item = TypeVar("Item")

ALWAYS_MISSING = {
    *("", "?", ".", "nan", "-nan", "na", "n/a", "n.a.", "<na>", "null", "\\n", "#n/a", "#na"),
    *("#nv", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
}
# Among words these can be categories: "None", or "-" beside "+".
MISSING_AMONG_NUMBERS = ALWAYS_MISSING | {
    *("none", "nil", "missing", "unknown", "-", "--", "---", "–", "—", "*", "..", "n.a", "n.d.")
}
SPELLING_OPTIONS = {True: "Read as one", False: "Keep apart"}
HEADER_HINT = " If that row names the columns, set it as the header row."
_SAMPLE = 2000
_BATCH = 50_000


@dataclass(frozen=True)
class Origin:
    """What the cells of one table have in common."""

    findings: Findings
    locate: Callable[[int], str]  # a row's place in words, such as "line 12 of iris.csv"
    decimal: str | None = None  # when the user or the table as a whole settles it
    usual_decimal: str = "."  # when nothing does
    lacks_header: bool = False  # so its first row might be one


def factorize(cells: Iterable[Cell]) -> tuple[Integers, list[Cell]]:
    seen: dict[Cell, int] = {}
    codes = np.array([seen.setdefault(cell, len(seen)) for cell in cells], dtype=np.intp)
    return codes, list(seen)


def spell_cell(cell: Cell) -> str:
    return cell.strip() if isinstance(cell, str) else spell_number(cell)


def run_together(text: str) -> list[str]:
    """The letters of a long word that is a series of codes, such as SSRSRR…; none for any other."""
    return list(text) if len(text) >= 20 and text.isalnum() and 1 < len(set(text)) <= 6 else []


def spelling_key(word: str) -> str:
    """What is left of a word without case, spaces and the full stop that ends a C4.5 row."""
    return "".join(normalize("NFKC", word).casefold().split()).removesuffix(".")


def sample_of(items: Sequence[Item]) -> Sequence[Item]:
    return items[:: 1 + len(items) // _SAMPLE]


def are_dates(sample: Sequence[str]) -> bool:
    return sum(map(numerals.is_date, sample)) > 0.8 * len(sample)


def read_cells(name: str, cells: Sequence[Cell], origin: Origin) -> Column:
    if set(map(type, cells)) == {float}:
        return number_column(name, np.array(cells), origin.findings)
    return read_coded(name, *factorize(cells), origin)


def number_column(name: str, values: Floats, findings: Findings) -> Column:
    """A column of numbers, less any that the user says stand for missing, such as -999."""
    for marker in findings.given.missing or ():
        if (code := numerals.read_number(marker, ".")) is not None:
            values = np.where(values == code, np.nan, values)
    return Column(name, values)


def read_coded(name: str, codes: Integers, cells: Sequence[Cell], origin: Origin) -> Column:
    """The column of cells[code] for each code: numbers, dates or words."""
    texts = [spell_cell(cell) for cell in cells]
    column = _typed(name, codes, cells, texts, origin)
    return replace(column, spelling=(codes, texts)) if len(texts) <= MAX_CATEGORIES else column


def _typed(
    name: str, codes: Integers, cells: Sequence[Cell], texts: list[str], origin: Origin
) -> Column:
    findings = origin.findings
    counts = np.bincount(codes, minlength=len(cells))
    markers = missing_markers(MISSING_AMONG_NUMBERS, findings)
    is_gap = np.array([text.casefold() in markers for text in texts], dtype=bool)
    filled = np.flatnonzero(~is_gap)
    sample = [texts[index] for index in sample_of(filled.tolist())]

    def place(index: int) -> str:
        return origin.locate(int((codes == index).argmax()))

    if are_dates(sample):
        dates = [None if gap else text for text, gap in zip(texts, is_gap.tolist(), strict=True)]
        return text_column(name, codes, dates, aside="dates")

    stray = ""
    if any(map(numerals.is_number, sample)):
        values, template = _numbers(name, cells, filled, origin, place)
        is_word = np.isnan(values) & ~is_gap
        if not is_word.any():
            _offer_missing([texts[index] for index in np.flatnonzero(is_gap)], findings)
            return replace(number_column(name, values[codes], findings), template=template)
        if _are_strays(values, counts, is_word):
            rows = np.flatnonzero(is_word[codes])
            strays = [texts[code] for code in dict.fromkeys(codes[rows].tolist())]
            stray = report_stray(name, strays, rows, origin)

    missing = {texts[index] for index in np.flatnonzero(is_gap)}
    if not stray:
        missing = _missing_among_words(missing, set(sample), findings)
    words = [None if text in missing else text for text in texts]
    if not stray and len(words) <= MAX_CATEGORIES:
        words = _respelled(name, words, cells, counts, findings, place)
    if all(word is None for word in words):
        return Column(name, np.full(len(codes), np.nan))
    return text_column(name, codes, words, stray=stray)


def missing_markers(usual: set[str], findings: Findings) -> set[str]:
    return usual | {marker.casefold() for marker in findings.given.missing or ()}


def _offer_missing(texts: Iterable[str], findings: Findings) -> None:
    """Offer the words that are not taken as missing anyway."""
    words = [text for text in texts if text.casefold() not in MISSING_AMONG_NUMBERS]
    findings.offer("missing", {word: quoted(word) for word in words})


def _numbers(
    name: str, cells: Sequence[Cell], filled: Integers, origin: Origin, place: Callable[[int], str]
) -> tuple[Floats, str]:
    """The value of each cell, NaN where it is no number, and the template of their unit."""
    values = np.array([np.nan if isinstance(cell, str) else cell for cell in cells])
    written = {i: cell.strip() for i in filled.tolist() if isinstance(cell := cells[i], str)}
    template = "{}"
    if any(numerals.split_unit(text)[1] != "{}" for text in list(written.values())[:20]):
        parts = {index: numerals.split_unit(text) for index, text in written.items()}
        units = {unit for _, unit in parts.values()}
        # 12% beside a bare 0.12, or dollars beside euros, are not on one scale.
        if len(units) == 1 and len(written) == len(filled):
            written = {index: bare for index, (bare, _) in parts.items()}
            template = units.pop()

    marked = [text for text in written.values() if "," in text or "." in text]
    decimal = (
        origin.findings.given.decimal
        or numerals.evident_decimal(sample_of(marked))
        or origin.decimal
    )
    if decimal is None:
        decimal = origin.usual_decimal if any("," in text for text in marked) else "."
        # Beside semicolons, 1.200 among numbers such as 950 may well be twelve hundred.
        is_unsure = origin.usual_decimal == "," and len(marked) < len(written)
        for index, text in written.items():
            value = numerals.read_number(text, decimal)
            if value is not None and ("," in text or (is_unsure and "." in text)):
                origin.findings.doubts.append(
                    f"The mark in {quoted(text)} ({place(index)}, column {quoted(name)}) could "
                    f"stand for decimals or thousands. It was read as {spell_number(value)}; set "
                    "the decimal mark if that is wrong."
                )
                break
    if marked:
        origin.findings.settle("decimal", decimal)
    for done, (index, text) in enumerate(written.items(), 1):
        values[index] = numerals.read_number(text, decimal)
        if done % _BATCH == 0:
            origin.findings.progress(0.0, f"Reading column {quoted(name)}")
    return values, template


def _are_strays(values: Floats, counts: Integers, is_word: Booleans) -> bool:
    """Whether the words are slips among measurements, not categories such as 2, 4 and "more"."""
    is_number = ~np.isnan(values)
    numbers, words = counts[is_number].sum(), counts[is_word].sum()
    has_fractions = (values[is_number] != np.round(values[is_number])).any()
    are_codes = is_word.sum() > 20 and words > 0.1 * numbers  # such as tickets 1601 and PC 17599
    measured = has_fractions or (is_number.sum() > 12 and not are_codes)
    rare = words <= max(1, 0.01 * numbers) and numbers >= 3
    return bool(rare or (measured and numbers > words))


def report_stray(name: str, words: list[str], rows: Integers, origin: Origin) -> str:
    """The message for words among numbers, which are in these rows."""
    _offer_missing(words[:10], origin.findings)
    word, place = words[0], origin.locate(int(rows[0]))
    others = f" ({counted(len(rows), 'such cell')} in all)" if len(rows) > 1 else ""
    hint = HEADER_HINT if origin.lacks_header and rows[0] == 0 else ""
    return (
        f"Column {quoted(name)} holds numbers, but {place} has {quoted(word)}{others}. Correct "
        f"it, mark it as missing, or make the column categorical or leave it out.{hint}"
    )


def _missing_among_words(gaps: set[str], words: set[str], found: Findings) -> set[str]:
    """Those of the markers, missing among numbers, that are missing among these words too."""
    markers = missing_markers(ALWAYS_MISSING, found)
    missing = {text for text in gaps if text.casefold() in markers}
    words = words | (gaps - missing)
    asked = {marker.casefold() for marker in found.given.missing or ()}
    kept = {text for text in missing if text.casefold() not in asked and _is_a_name(text, words)}
    found.offer("missing", {text: quoted(text) for text in sorted(kept)})
    return missing - kept


def _is_a_name(marker: str, words: set[str]) -> bool:
    """Whether a marker fits in with the words: NA with EU, Na with Ca, null with one rival."""
    if marker.casefold() == "null":
        return len(words) == 1
    return marker.casefold() == "na" and any(
        word in ("EMEA", "APAC", "LATAM")
        or (
            len(word) == 2
            and word.isalpha()
            and word.casefold() not in ("no", "ok", "ja", "si", "up", "on", "mr", "ms")
            and (word.isupper(), word.islower()) == (marker.isupper(), marker.islower())
        )
        for word in words
    )


def _respelled(
    name: str,
    words: list[str | None],
    cells: Sequence[Cell],
    counts: Integers,
    findings: Findings,
    place: Callable[[int], str],
) -> list[str | None]:
    """Report words that differ only by case or spaces, and give them their commonest spelling."""
    commonest: dict[str, int] = {}
    respelled = list(words)
    reports = []
    for index in np.argsort(-counts, kind="stable").tolist():
        if (word := words[index]) is None or not isinstance(cells[index], str):
            continue
        key = spelling_key(word)
        usual = commonest.setdefault(key, index)
        if usual == index:
            continue
        merge = findings.given.merge_spellings
        if merge is None:
            merge = len(key) > 2  # in short codes, such as a and A or Aa and AA, case counts
        merge = merge or word == words[usual]
        if merge:
            respelled[index] = words[usual]
        if word != words[usual]:
            findings.settle("merge_spellings", merge)
            findings.offer("merge_spellings", SPELLING_OPTIONS)
        reports.append((index, usual, merge))
    is_categorical = len(commonest) <= max(2, counts.sum() / 2)
    if not is_categorical and findings.given.merge_spellings is None:
        return words
    if findings.given.merge_spellings is None:
        for index, usual, merge in reports[:3]:
            findings.doubts.append(
                f"{quoted(str(cells[index]))} ({place(index)}, column {quoted(name)}) differs from "
                f"{quoted(str(cells[usual]))} only by case or spaces. "
                + ("They were read as one." if merge else "They were kept apart.")
            )
    return respelled
