"""Recognising training and test data by name."""

import re
from dataclasses import replace

import numpy as np

from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.table import Column, Table, coded
from bdr_workbench.datasets.wording import words_of
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import listed, quoted

TRAIN, TEST, VALIDATION = "train", "test", "validation"

_JOINED = r"(?:[xy]|data|set|labels?|targets?|images?|imgs?|samples?|features?|class|inputs?|mat)?"
_SPELLINGS = {
    TRAIN: "training|train|trn|tra|tr|learn",
    TEST: "testing|test|tst|tes|te|ts",
    VALIDATION: "validation|validate|valid|vdn|val|dev",
}
_PATTERNS = {
    split: re.compile(rf"({_JOINED})(?:{spellings})({_JOINED})")
    for split, spellings in _SPELLINGS.items()
}
_NOT_SPLITS = ("testo", "testi", "latest", "contest", "protest", "strain", "constrain", "trainee")
_YES = {"1", "t", "true", "y", "yes"}
_NO = {"0", "f", "false", "n", "no"}


def _is_run_together(split: str, word: str) -> bool:
    return (word.startswith(split) or word.endswith(split)) and not word.startswith(_NOT_SPLITS)


def split_of(name: str) -> str | None:
    """The part of the data that a name such as Xtr, labelTest or vowel.train speaks of."""
    if name.endswith(".t") or "t10k" in name:  # the conventions of LIBSVM and of MNIST
        return TEST
    words = words_of(name)
    named = [s for s, pattern in _PATTERNS.items() if any(map(pattern.fullmatch, words))]
    if not named:  # such as iristrain
        named = [s for s in (TRAIN, TEST) if any(_is_run_together(s, word) for word in words)]
    return named[0] if len(named) == 1 else None


def without_split(name: str) -> str:
    """A name less its word for the split, so that train_cats and test_cats are both cats."""

    def shortened(word: str) -> str:
        for pattern in _PATTERNS.values():
            if match := pattern.fullmatch(word.lower()):
                return word[: match.end(1)] + word[match.start(2) :]
        return word

    bare = re.sub(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", lambda match: shortened(match[0]), name)
    return re.sub(r"([-_. ])[-_. ]+", r"\1", bare).strip("-_. ") if bare != name else name


def _splits_of_values(column: Column) -> list[str | None]:
    """The split that each distinct value stands for; empty unless they make a split."""
    values = column.few_values
    if values is None or not 2 <= len(values) <= 3:
        return []
    texts = [column.spell(value) for value in values.tolist()]
    splits = [split_of(text) if len(words_of(text)) <= 2 else None for text in texts]
    named = split_of(column.name)
    answers = {text.lower() for text in texts}
    is_flag = without_split(column.name).lower() in ("", "is", "in", "set", "is_set")
    if named and is_flag and len(answers & _YES) == len(answers & _NO) == len(texts) - 1:
        other = TEST if named == TRAIN else TRAIN
        return [named if text.lower() in _YES else other for text in texts]
    return splits if TRAIN in splits and None not in splits and len(set(splits)) > 1 else []


def with_split_column(table: Table, findings: Findings) -> Table:
    """The table with its test rows marked, if one of its columns says which they are."""
    candidates = {
        column.name: splits
        for column in table.columns
        if (column.texts or split_of(column.name)) and (splits := _splits_of_values(column))
    }
    # A yes/no column called "test" is as likely to be the result of one.
    certain = [n for n in candidates if n.lower() not in ("test", "valid", "val", "te", "tr", "ts")]
    wanted = findings.given.split_column
    name = (
        table.column(wanted).name if wanted else next(iter(certain), "") if wanted is None else ""
    )
    if candidates:
        findings.offer("split_column", {"": "None"} | {each: each for each in candidates})
        findings.settle("split_column", name)
    if not name:
        return table
    if name not in candidates:
        raise InputError(
            f"Column {quoted(name)} does not say which rows are for testing: it holds "
            f"{listed(coded(table.column(name))[1], 3)}. Write “train” and “test” in it."
        )
    column, splits = table.column(name), candidates[name]
    held_out = TEST if TEST in splits else VALIDATION
    values = np.asarray(column.few_values)[[split == held_out for split in splits]]
    findings.assumptions.append(f"test rows marked by {quoted(name)}")
    if TEST in splits and VALIDATION in splits:
        findings.assumptions.append("validation rows used for training")
    columns = (replace(c, aside="the split") if c is column else c for c in table.columns)
    return replace(table, columns=tuple(columns), is_test=np.isin(column.values, values))
