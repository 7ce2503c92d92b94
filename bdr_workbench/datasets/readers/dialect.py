"""How lines of text split into fields."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from bdr_workbench.datasets import numerals
from bdr_workbench.datasets.body import COMMENT_MARKS, is_blank, is_comment, kind_of
from bdr_workbench.datasets.grid import Grid, Record
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.readers import odd_lines, spaced_words
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import quoted

# In order of preference when two fit equally well.
SEPARATORS = {"\t": "Tab", ";": "Semicolon", ",": "Comma", "|": "Bar", " ": "Spaces"}

_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_SINGLE_QUOTED = re.compile(r"(?:^|[,;\t| ])'[^'\n]*'(?:$|[,;\t| ])", re.MULTILINE)
_DECIMAL_COMMA = re.compile(r"[-+]?\d+(?:,\d+)?")
_RULE = re.compile(r"[-=+|:\s]+|```\w*\s*")  # drawn under a header, or Markdown's fence
_SAMPLE_ROWS = 300
_FEWEST_SAMPLED = 20
_SAMPLE_CHARACTERS = 2**15


class OpenQuoteError(InputError):
    """A quote that the text never closes."""


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    joins_phrases: bool = False  # a space inside a label or a time stamp separates nothing
    frame: re.Pattern[str] | None = None  # what stands around the fields, and counts as a space
    header: str = ""  # a line of names that is not split as the data is

    @property
    def usual_decimal(self) -> str:
        return "," if self.separator == ";" else "."

    def records(
        self, text: str, source: str, first_line: int = 1, *, with_blank: bool = False
    ) -> Iterator[Record]:
        """The rows, each with the number of the line that it starts on."""
        pending: list[str] = []

        def lines() -> Iterator[str]:
            for line in io.StringIO(text):
                if self.frame:
                    line = self.frame.sub(" ", line).strip() + "\n"
                if self.header and line.strip() == self.header:
                    line = " ".join(
                        f"{self.quote}{n}{self.quote}" for n in odd_lines.names_in(line)
                    )
                if self.separator == " ":
                    line = line.replace("\t", " ").strip() + "\n"
                if not pending and line.startswith(COMMENT_MARKS) and line.count(self.quote) % 2:
                    line = line.replace(self.quote, "")
                if not pending and ("---" in line or "```" in line) and _RULE.fullmatch(line):
                    line = "\n"
                pending.append(line)
                yield line

        line = first_line
        try:
            for cells in self._reader(lines()):
                if len(pending) > 1:
                    # A quote opened by mistake would swallow the following rows without a word.
                    list(self._reader(iter(pending), strict=True))
                if with_blank or not is_blank(cells):
                    yield line, spaced_words.joined(cells) if self.joins_phrases else cells
                line += len(pending)
                pending.clear()
        except csv.Error as error:
            kind = OpenQuoteError if "end of data" in str(error) else InputError
            raise kind(
                f"A field that starts on line {line} of {source} does not end properly. "
                "Close or remove its quote, or choose another separator."
            ) from error

    def plain_rows(self, text: str, grid: Grid, rows: int) -> Iterator[list[str]] | None:
        """The rows of data, with no checks, if there are just as many lines as rows."""
        lines = text.count("\n") + (not text.endswith("\n")) - (grid.first_line - 1)
        is_adjacent = grid.first_line == grid.header_line + 1
        if lines != rows or not is_adjacent or self.separator == " " or self.frame:
            return None
        body = islice(io.StringIO(text), grid.first_line - 1, None)
        return (cells[: grid.width] for cells in self._reader(body))

    def _reader(self, lines: Iterator[str], strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            skipinitialspace=True,
            strict=strict,
        )


def _rows_in(sample: str, dialect: Dialect) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        for _, cells in islice(dialect.records(sample, ""), _SAMPLE_ROWS):
            if not is_comment(cells):
                rows.append([str(cell).strip() for cell in cells])
    except InputError:
        pass  # the rows so far will do, and reading the file reports the fault
    return rows


def _lower(rows: list[list[str]]) -> list[list[str]]:
    """The rows that are past any titles."""
    return rows[min(len(rows) // 3, 20) :]


def _is_badly_split(cell: str) -> bool:
    if not any(mark in cell for mark in ',;\t| "') or kind_of(cell) != "word":
        return False
    return any(mark in cell for mark in ',;\t|"') or numerals.is_number(cell.split()[0])


def _fit(rows: list[list[str]]) -> tuple[int, float, float]:
    """The usual width, the share of rows that have it, and the share of badly split cells."""
    if not rows:
        return 1, 0.0, 0.0
    width, count = Counter(map(len, rows)).most_common(1)[0]
    cells = [cell for row in rows[:30] for cell in row[:30]]
    return width, count / len(rows), sum(map(_is_badly_split, cells)) / len(cells)


def _are_phrases(rows: list[list[str]]) -> bool:
    """Whether lines split at spaces are one label each, such as "Iris setosa" or "class 2"."""
    kinds = {tuple(row) for row in rows}
    return (
        all(kind_of(row[0]) != "number" for row in rows)
        and len(kinds) <= len(rows) / 2
        and (len({row[-1] for row in kinds}) == len(kinds) or len(set(map(len, kinds))) > 1)
    )


def _is_column_of_decimal_commas(sample: str, findings: Findings) -> bool:
    """Lines such as 1,5 are two whole numbers, unless a lone name, a lone number or a 1,05 is
    among them."""
    lines = [
        kept for line in sample.split("\n") if (kept := line.strip()) and not is_comment([kept])
    ]
    rest = lines[1:]
    if not any("," in line for line in rest) or not all(map(_DECIMAL_COMMA.fullmatch, rest)):
        return False
    lone_numbers = sum("," not in line for line in rest)
    if "," not in lines[0] or lone_numbers > 1 or re.search(r",0\d", sample):
        return True
    ends = {line.partition(",")[2] for line in lines}
    are_classes = len(ends) > 1 and ends <= {"0", "1", "2", "3"} and len(lines) >= 3 * len(ends)
    if _DECIMAL_COMMA.fullmatch(lines[0]) and not are_classes and not findings.given.decimal:
        findings.doubts.append(
            f"A line such as {quoted(lines[0])} was read as two numbers. If it is one, set the "
            "decimal mark to a comma."
        )
    return False


def _guess_separator(sample: str, quote: str, findings: Findings) -> str:
    if hint := _EXCEL_HINT.match(sample):
        return hint[1]
    if _is_column_of_decimal_commas(sample, findings):
        return ";"
    rows = {
        mark: _lower(_rows_in(sample, Dialect(mark, quote)))
        for mark in SEPARATORS
        if mark in sample
    }
    fits = {mark: _fit(rows[mark]) for mark in rows}
    if "\t" in fits and " " not in fits:
        rows[" "] = _lower(_rows_in(sample, Dialect(" ", quote)))
        fits[" "] = _fit(rows[" "])
    if findings.given.decimal == "," and '"' not in sample:
        fits.pop(",", None)
    if " " in fits and _are_phrases(rows[" "]):
        del fits[" "]
    scores = {
        mark: regular - badly_split - 0.1 * (mark == " ")  # spaces also occur inside fields
        for mark, (width, regular, badly_split) in fits.items()
        if width > 1
    }
    best = max(
        scores,
        key=lambda mark: scores[mark],
        default=";" if "," in rows and findings.given.decimal == "," else ",",
    )
    if best == "\t" and " " in fits and fits["\t"][1] < 1 and fits[" "][:2] == (fits["\t"][0], 1):
        return " "  # tabs, doubled here and there to line the columns up
    return best


def _with_phrases(dialect: Dialect, sample: str, findings: Findings) -> Dialect:
    rows = _rows_in(sample, dialect)
    lower = _lower(rows)
    verdict = spaced_words.should_join(lower, rows[0] if rows else ())
    if verdict is False or any(" " in cell for row in lower for cell in row):
        return dialect  # a file that quotes its phrases has no others
    phrase = quoted(next(cell for row in lower for cell in spaced_words.joined(row) if " " in cell))
    findings.assumptions.append(f"{phrase} is one field")
    if verdict is None:
        findings.doubts.append(
            f"Words such as {phrase} were read as one field, though spaces also separate the "
            "fields. If they are several, save the table with commas or tabs."
        )
    return replace(dialect, joins_phrases=True)


def choose_dialect(head: str, findings: Findings) -> Dialect:
    end = head.find("\n", _SAMPLE_CHARACTERS)
    lines = max(_FEWEST_SAMPLED, head.count("\n", 0, end) + 1)
    sample = head if end < 0 else "\n".join(head.split("\n", lines)[:lines])
    frame = odd_lines.frame_of(sample)
    if frame is None and findings.given.separator in (None, " "):
        frame = odd_lines.mixed_separators(sample)
    if frame:
        sample = "\n".join(line.strip() for line in frame.sub(" ", sample).split("\n"))
    quoted_lines = len(_SINGLE_QUOTED.findall(sample)) if "'" in sample else 0
    quote = "'" if '"' not in sample and quoted_lines >= sample.count("\n") / 2 > 0 else '"'
    findings.offer("separator", SEPARATORS)
    separator = findings.given.separator or _guess_separator(sample, quote, findings)
    findings.settle("separator", separator)
    if separator != ",":
        name = SEPARATORS.get(separator, quoted(separator)).lower()
        findings.assumptions.append(f"separated by {name}")
    dialect = Dialect(separator, quote, frame=frame)
    if separator != " ":
        return dialect
    dialect = _with_phrases(dialect, sample, findings)
    width = _fit(_lower(_rows_in(sample, dialect)))[0]
    return replace(dialect, header=odd_lines.header_split_otherwise(sample, width))
