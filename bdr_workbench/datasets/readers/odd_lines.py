"""Lines that are more than fields with one separator between them."""

import re

from bdr_workbench.datasets.body import is_comment, kind_of

_TOP_LINES = 20
PACKED_ROW = r'(?:[^",;]*[,;]){2}[^"]*'  # several fields that a spreadsheet took for one
# What a framed line looks like, and what to take off it.
_FRAMES = {
    r".*\.\|\d+": r"\.\|\d+$",  # the end of a C4.5 row, with its number as a comment
    r"[^;]*; *| *[\[(]+[^\[(]*[\])]+[,;]? *": (  # a matrix as MATLAB or Python spells it
        r"^ *(?:\w+ *= *)?(?:array)?[\[(]+|[\])]+[,;]? *$|; *$"
    ),
    r".*&.*\\\\ *": r"&|\\\\ *$|\\hline",  # a LaTeX table
    f'"{PACKED_ROW}"': r'^"|"$',
}
_MARKS = re.compile(r"[,;]")
_BETWEEN_NAMES = re.compile(r"\s*[,;\t]\s*|\s{2,}")


def _top(sample: str) -> list[str]:
    lines = sample.split("\n", 2 * _TOP_LINES)[: 2 * _TOP_LINES]
    return [line for line in lines if line.strip() and not is_comment([line])][:_TOP_LINES]


def frame_of(sample: str) -> re.Pattern[str] | None:
    """What is around the fields of nearly every line, if anything is."""
    lines = _top(sample)
    for framed, frame in _FRAMES.items():
        if sum(bool(re.fullmatch(framed, line)) for line in lines) > 0.7 * len(lines):
            return re.compile(frame, re.MULTILINE)
    return None


def _is_no_number(cell: str) -> bool:
    return kind_of(cell) == "word" or cell.endswith(",")


def mixed_separators(sample: str) -> re.Pattern[str] | None:
    """The marks to read as spaces, if commas separate some of the numbers and spaces others."""
    lines = _top(sample)
    if len(lines) < 3 or '"' in sample or not _MARKS.search(lines[-1]):
        return None
    rows = [_MARKS.sub(" ", line).split() for line in lines]
    if len(set(map(len, rows))) > 1:
        return None

    def splits_badly(line: str, separator: str) -> bool:
        cells = (cell.strip() for cell in line.split(separator))
        parts = (re.split(r"[,;\s]", cell) for cell in cells if _is_no_number(cell))
        # Such as "0.2<tab>setosa" or "3.5 1.4"; "3 years" and "1,2,3" could be a value.
        return any(len(p) > 1 and "." in p[0] and kind_of(p[0]) == "number" for p in parts)

    has_words_apart = all(sum(kind_of(cell) == "word" for cell in row) <= 1 for row in rows[1:])
    is_mixed = has_words_apart and all(
        sum(splits_badly(line, separator) for line in lines) > 0.7 * len(lines)
        for separator in ",;\t "
    )
    return _MARKS if is_mixed else None


def names_in(line: str) -> list[str]:
    return _BETWEEN_NAMES.split(line.strip())


def header_split_otherwise(sample: str, width: int) -> str:
    """Above rows split at any space, names that commas, tabs or wider gaps keep apart."""
    for line in _top(sample)[:3]:
        names = names_in(line)
        is_wordy = all(kind_of(name) == "word" for name in names) and '"' not in line
        if is_wordy and len(names) == width > 1 and names != line.split():
            return "" if any(kind_of(word) == "number" for word in line.split()) else line.strip()
    return ""
