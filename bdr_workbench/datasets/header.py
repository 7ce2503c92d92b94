"""Telling titles, a header and data apart in the first rows of a table."""

from collections.abc import Sequence

from bdr_workbench.datasets import numerals
from bdr_workbench.datasets.body import Body, filled, is_comment, kind_of, names_a_label, words_in
from bdr_workbench.datasets.layout import Expected, Findings
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import counted

_MANY_ROWS = 20
_MOST_LONE_TITLES = 3


def _is_header(row: Sequence[str], below: Sequence[Sequence[str]], body: Body) -> bool | None:
    """Whether a row names the columns. None for "it seems to, but could be data"."""
    if not below:
        return len(set(row)) == len(row) and all(kind_of(cell) != "number" for cell in row)
    if len(row) == body.width - 1:  # R leaves out the name of the row names
        if body.may_have_row_names:
            return _is_header(["", *row], below, body)
        return body.is_words_over_numbers(["", *row]) and not body.known_words(row)
    if len(row) < body.width:
        return False
    if body.leaves_row_numbers_unnamed(row):
        return True
    kinds = body.numeric_kinds(row)
    repeats = [i for i in body.wordy if row[i] and row[i].casefold() in words_in(below, i)]
    strange = body.strange_words(row, below)
    if repeats and not kinds["number"]:  # a column may be named after one of its values
        if strange >= len(repeats) and names_a_label(row):
            return True
        if strange > len(repeats):
            # A last word that recurs may be the class of a row with rare values.
            return None if repeats[-1] == body.width - 1 and not body.numeric else True
        if strange == len(repeats) and not body.numeric and len(below) >= _MANY_ROWS:
            return None
    if (is_numbered := _numbers_the_columns(row, below, strange)) is not False:
        return is_numbered
    if kinds["word"] == 1 and repeats:
        return False  # a row of data with a stray word
    if kinds["word"] > kinds["number"] or (kinds["word"] and kinds["word"] >= kinds["number"] > 1):
        return True
    names = [cell for cell in row if cell]
    if len(names) > 2 and names in ([str(n + k) for n in range(len(names))] for k in (0, 1)):
        # pandas numbers unnamed columns. Whole-number data could start that way too.
        return True if any("." in cell or kind_of(cell) == "word" for cell in below[0]) else None
    if len(repeats) > len(body.wordy) / 2 or len(set(names)) < len(names):
        return False
    if names_a_label(row):
        return True
    if kinds["word"]:
        return None if kinds["word"] >= kinds["number"] or _are_headings(row, body) else False
    recurring = body.new_words(row, below)
    if body.numeric:
        return None if recurring and _are_headings(row, body) else False
    if recurring == 1 and len(below) >= 30:  # a name such as "weather" over S and R
        longest = max(len(cells[0]) for cells in below)
        return True if len(row[0]) > 2 * longest else None
    return recurring > 1 or (None if recurring else False)


def _numbers_the_columns(
    row: Sequence[str], below: Sequence[Sequence[str]], strange_words: int
) -> bool | None:
    """Whether it is 0, 1, 2 as pandas calls unnamed columns, with names for any others."""
    places = [index for index, cell in enumerate(row) if kind_of(cell) == "number"]
    named = sum(kind_of(cell) == "word" for cell in row)
    if len(places) > 2 and row[places[-1]] == "0":  # a joined Series starts the count again
        places.pop()
    if not places or [row[i] for i in places] != [str(n) for n in range(len(places))]:
        return False
    if named > strange_words:
        return False
    cells = [each[i] for each in below[:_MANY_ROWS] for i in places if i < len(each)]
    is_unlike = sum("." in cell or "," in cell for cell in cells) > 0.6 * len(cells)
    is_long = len(below) >= _MANY_ROWS
    if len(places) == 1:
        return None if named and is_unlike and is_long else False
    if is_unlike:
        return len(places) > 2 or ((bool(named) or None) if is_long else False)
    return (len(places) > 4 or None) if named and is_long else False


def _are_headings(row: Sequence[str], body: Body) -> bool:
    """Whether a row's numbers are in order and unlike the data's, as wavelengths or years are."""
    pairs = [
        (value, [n for cell in body.columns[i] if (n := numerals.read_number(cell, "."))])
        for i in body.numeric
        if (value := numerals.read_number(row[i], ".")) is not None
    ]
    values = [value for value, _ in pairs]
    is_apart = all(
        data
        and (
            not min(data) / 2 <= value <= 2 * max(data)
            or (value.is_integer() and sum(map(float.is_integer, data)) < len(data) / 20 - 0.5)
        )
        for value, data in pairs
    )
    return is_apart and len(values) > 1 and values in (sorted(values), sorted(values, reverse=True))


def uncommented(row: Sequence[str]) -> list[str]:
    """A header as numpy.savetxt writes it, less its comment mark."""
    first = row[0].lstrip("#%/ ")
    return [first, *row[1:]] if first else list(row[1:])


def _end_of_words(rows: list[list[str]], start: int, body: Body) -> int:
    """Several rows of words may precede the numbers: titles as wide as the table, names, units."""
    end = start
    for index in range(start, len(rows) - 1):
        row = rows[index]
        is_heading = body.is_words_over_numbers(row) or (index and body.is_dashes_over_numbers(row))
        if is_heading and len(row) >= body.width - 1:
            end = index + 1
        elif not body.is_title(row):
            break
    return end


def _below_lone_titles(lines: list[int], rows: list[list[str]], start: int) -> int:
    """In one column a title looks like a header. It has more fields, or an empty line under it."""

    def is_unique_word(row: list[str]) -> bool:
        return kind_of(row[0]) == "word" and rows.count(row) == 1

    for index in range(start, min(start + _MOST_LONE_TITLES, len(rows) - 2)):
        if not is_unique_word(rows[index]):
            break
        stands_apart = lines[index + 1] - lines[index] > lines[index + 2] - lines[index + 1]
        if len(rows[index]) > 1 or (stands_apart and is_unique_word(rows[index + 1])):
            start = index + 1
    return start


def _known_start(
    rows: list[list[str]], start: int, expected: Expected
) -> tuple[int | None, int] | None:
    """The header and the first row of data, if known names or words give them away. A file of one
    or two rows has little else to go by."""
    for index, row in enumerate(rows[: start + 5]):
        cells = [cell.casefold() for cell in (uncommented(row) if is_comment(row) else row) if cell]
        has_numbers = any(kind_of(cell) == "number" for cell in cells)
        names = sum(cell in expected.names for cell in cells)
        is_enough = names > len(cells) / 2 or (index == start and not has_numbers)
        # Values can equal names: small counts under 0, 1, 2, or a class that a feature is called.
        may_be_data = (has_numbers and len(set(cells)) < len(cells)) or (
            len(row) == 1 < rows.count(row)
        )
        if is_enough and not may_be_data and names > sum(cell in expected.words for cell in cells):
            return index, index + 1
        if has_numbers and index >= start:
            break
    known = sum(cell.casefold() in expected.words for cell in rows[start])
    words = sum(kind_of(cell) == "word" for cell in rows[start])
    return (None, start) if known and known >= words / 2 else None


def find_header(
    lines: list[int], rows: list[list[str]], body: Body, source: str, findings: Findings
) -> tuple[int | None, int]:
    """The index of the header, if there is one, and of the first row after it and the titles."""
    start = next((index for index, row in enumerate(rows) if not body.is_title(row)), 0)
    start = _below_lone_titles(lines, rows, start) if body.width == 1 else start
    if findings.given.header_row == 0:
        return None, start
    if wanted := findings.given.header_row:
        if wanted not in lines:
            raise InputError(f"Row {wanted} of {source} cannot be the header. Choose another row.")
        return lines.index(wanted), _end_of_words(rows, lines.index(wanted) + 1, body)

    if findings.expected and (place := _known_start(rows, start, findings.expected)):
        return place if place[0] is None else (place[0], _end_of_words(rows, place[1], body))

    end = _end_of_words(rows, start, body)
    if end - start > 1:
        fitting = [i for i in range(start, end) if i == start or not body.is_title(rows[i])]
        # The first may leave a name out, unlike the titles of several columns each.
        lead = start if len(rows[start]) >= body.width <= filled(rows[start]) + 1 else None
        variety = {i: len(set(rows[i]) - {""}) + (i == lead) for i in fitting}
        return max(fitting, key=lambda i: (variety[i], i == lead, filled(rows[i]), -i)), end

    is_repeated = names_a_label(rows[start]) and 1 < rows.count(rows[start]) < len(rows) / 20
    verdict = is_repeated or _is_header(rows[start], rows[start + 1 :], body)
    if verdict is None:
        findings.doubts.append(
            f"Row {lines[start]} of {source} was read as the header, but it could be data. "
            "Set the header row to none if it is."
        )
    if verdict is not False:
        return start, _end_of_words(rows, start + 1, body) if verdict else start + 1
    if start and is_comment(rows[start - 1]):
        for names in (uncommented(rows[start - 1]), rows[start - 1]):
            if len(names) == body.width > 1 and _is_header(names, rows[start:], body):
                return start - 1, start
    if len(rows) >= 20 and body.new_words(rows[start], rows[start + 1 :]):
        findings.doubts.append(
            f"Row {lines[start]} of {source} was read as data, but its words occur nowhere below. "
            "Choose it as the header row if it names the columns."
        )
    above = rows[start - 1]
    if (
        start
        and filled(above) > body.width / 2 > 1
        and not (is_comment(above) or body.states_size(above))
    ):
        findings.doubts.append(
            f"Row {lines[start - 1]} of {source} was skipped as a title, since it has "
            f"{counted(len(above), 'field')} where the data has {body.width}. If it is "
            "the header, put quotes around names that hold the separator."
        )
    return None, start
