"""The C4.5 .names file that describes the columns of a headerless .data file."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.text import read_text
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.datasets.wording import unique_names
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import quoted

SUFFIX = ".names"
_ENTRY = re.compile(r"([^:]+):\s*(\S.*?)\.?")
_TYPE = re.compile(r",|^(?:continuous|discrete|symbolic|ignore|label)\b")


def _entries(text: str) -> list[tuple[str, str]]:
    """Each attribute's name and type; none when the file is prose, as many .names files are."""
    lines = [kept for line in text.split("\n") if (kept := line.partition("|")[0].strip())]
    matches = [_ENTRY.fullmatch(line) for line in lines[1:]]  # the first line lists the classes
    entries = [(m[1].strip(), m[2]) for m in matches if m and _TYPE.search(m[2])]
    return entries if len(entries) == len(matches) else []


def described(table: Variable, path: Path, findings: Findings) -> Variable:
    """The table with the names from the .names file beside it, if there is one that fits."""
    companion = path.with_suffix(SUFFIX)
    entries = []
    if not table.has_header and table.columns:
        with suppress(InputError):  # most tables have none
            entries = _entries(read_text(companion))
    if not entries or len(entries) != len(table.columns) - 1:
        return table
    *names, label = unique_names([*(name for name, _ in entries), "class"])
    columns = [
        replace(
            column,
            name=name,
            is_nominal="," in kind or kind.startswith(("discrete", "symbolic")),
            aside="not a feature in the file" if kind in ("ignore", "label") else column.aside,
            stray=column.stray.replace(quoted(column.name), quoted(name)),
        )
        for column, name, (_, kind) in zip(table.columns, names, entries, strict=False)
    ]
    columns.append(replace(table.columns[-1], name=label, is_label=True))
    findings.assumptions.append(f"column names from {companion.name}")
    return replace(table, columns=tuple(columns))
