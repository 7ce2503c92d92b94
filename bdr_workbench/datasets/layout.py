"""How files become a table: the value that holds every guess, and the record of making them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeAlias, TypeVar

from bdr_workbench.datasets.table import Column
from bdr_workbench.errors import InputError
from bdr_workbench.progress import Progress, unwatched

Setting: TypeAlias = str | int | bool
Value = TypeVar("Value")

CLASS_PLACES = {
    "": "Nothing: they have labels",
    "columns": "The columns",
    "first axis": "The first axis",
    "last axis": "The last axis",
}


def _guessed(title: str) -> Any:
    return field(default=None, metadata={"title": title})


@dataclass(frozen=True)
class Layout:
    """Every guess that is not a column's role. None means "guess it".

    A variable is any named table or array: a MATLAB, NumPy or R variable, a sheet or a text file.
    """

    separator: str | None = _guessed("Separator")  # " " stands for runs of spaces and tabs
    decimal: str | None = _guessed("Decimal mark")
    header_row: int | None = _guessed("Header row")  # counted from 1; 0 for no header
    sheet: str | None = _guessed("Sheet")
    missing: tuple[str, ...] | None = _guessed("Missing values")  # besides empty cells
    merge_spellings: bool | None = _guessed("Near-identical names")
    feature_variables: tuple[str, ...] | None = _guessed("Features from")
    label_variable: str | None = _guessed("Labels from")  # "" when a column holds the labels
    test_feature_variables: tuple[str, ...] | None = _guessed("Test features from")
    test_label_variable: str | None = _guessed("Test labels from")
    class_variables: tuple[str, ...] | None = _guessed("One class each")
    samples_in: str | None = _guessed("Samples are in")  # "rows" or "columns"
    split_column: str | None = _guessed("Train and test column")  # "" for none
    classes_in: str | None = _guessed("Classes lie along")  # one of CLASS_PLACES

    def __post_init__(self) -> None:
        # JSON gives lists back, and a layout must stay hashable.
        for name in _TITLES:
            value = getattr(self, name)
            if isinstance(value, list):
                object.__setattr__(self, name, tuple(value))
            elif isinstance(value, str) and name in _MULTIPLE:
                object.__setattr__(self, name, (value,))
        if self.separator is not None and (
            len(self.separator) != 1 or not self.separator.isascii() or self.separator in '"\r\n'
        ):
            raise InputError("The separator must be one character, such as a comma or a tab.")
        if self.decimal not in (None, ".", ","):
            raise InputError('The decimal mark must be "." or ",".')
        if self.header_row is not None and self.header_row < 0:
            raise InputError("The header row is counted from 1. Give 0 when there is no header.")
        if self.samples_in not in (None, "rows", "columns"):
            raise InputError('Samples must be in "rows" or in "columns".')
        if self.classes_in not in (None, *CLASS_PLACES):
            raise InputError('Classes lie along "columns", the "first axis" or the "last axis".')


_TITLES = {each.name: each.metadata["title"] for each in fields(Layout)}
_MULTIPLE = {"missing", "feature_variables", "test_feature_variables", "class_variables"}


@dataclass(frozen=True)
class Option:
    value: Setting
    text: str


@dataclass(frozen=True)
class Choice:
    """What one field of the Layout can be for the files at hand."""

    field: str
    title: str
    options: tuple[Option, ...]
    multiple: bool  # the field takes a tuple of the options' values, not just one


@dataclass(frozen=True)
class Preview:
    """The top of a file, sheet or variable, before any of it is interpreted."""

    name: str
    row_numbers: tuple[int, ...]
    rows: tuple[tuple[str, ...], ...]  # they may differ in length


PREVIEW_ROWS = 50
PREVIEW_COLUMNS = 100


@dataclass(frozen=True)
class Expected:
    """What the training data says about a further file, in lower case."""

    names: frozenset[str]  # of columns
    words: frozenset[str]  # found in cells

    @classmethod
    def like(cls, columns: Sequence[Column]) -> "Expected":
        vocabularies = (c.texts for c in columns if c.texts and c.few_values is not None)
        return cls(
            frozenset(column.name.casefold() for column in columns),
            frozenset(word.casefold() for words in vocabularies for word in words),
        )


@dataclass
class Findings:
    """What an import has worked out so far. It outlives a failure, so the user can step in."""

    given: Layout = field(default_factory=Layout)
    progress: Progress = unwatched
    assumptions: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    previews: list[Preview] = field(default_factory=list)
    expected: Expected | None = None
    keeps_written: bool = False  # the empty rows, and the text of each cell
    _settled: dict[str, set[Any]] = field(default_factory=dict)
    _options: dict[str, dict[Setting, str]] = field(default_factory=dict)

    def settle(self, name: str, value: Value) -> Value:
        self._settled.setdefault(name, set()).add(value)
        return value

    def offer(self, name: str, options: Mapping[Any, str]) -> None:
        self._options[name] = {**options, **self._options.get(name, {})}

    def show(self, name: str, rows: Iterable[tuple[int, Iterable[str]]]) -> None:
        top = [row for row, _ in zip(rows, range(PREVIEW_ROWS), strict=False)]
        cells = tuple(tuple(cells)[:PREVIEW_COLUMNS] for _, cells in top)
        self.previews.append(Preview(name, tuple(number for number, _ in top), cells))

    def branch(self, given: Layout | None = None) -> "Findings":
        """Findings for a sheet or file that may turn out not to be used."""
        return Findings(
            given or self.given,
            self.progress,
            previews=self.previews,
            expected=self.expected,
            keeps_written=self.keeps_written,
        )

    def adopt(self, branch: "Findings") -> None:
        self.assumptions += branch.assumptions
        self.doubts += branch.doubts
        for name, values in branch._settled.items():
            self._settled.setdefault(name, set()).update(values)
        for name, options in branch._options.items():
            self.offer(name, options)

    @property
    def layout(self) -> Layout:
        """The given layout with the guesses filled in, but for those that differ between files."""
        agreed = {
            name: next(iter(values))
            for name, values in self._settled.items()
            if len(values) == 1 and getattr(self.given, name) is None
        }
        return replace(self.given, **agreed)

    @property
    def choices(self) -> tuple[Choice, ...]:
        return tuple(
            Choice(name, title, tuple(Option(*pair) for pair in options.items()), name in _MULTIPLE)
            for name, title in _TITLES.items()
            if (options := self._options.get(name))
        )
