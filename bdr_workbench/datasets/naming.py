"""What the name of a variable or file says about its part in the data."""

from collections.abc import Sequence

import numpy as np

from bdr_workbench.arrays import Booleans
from bdr_workbench.datasets.label_guess import PLAINLY_NAMED, name_score
from bdr_workbench.datasets.splits import TEST, TRAIN, split_of, without_split
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.datasets.wording import words_of

FEATURE_WORDS = {
    *("x", "data", "features", "feature", "feat", "feats", "fea", "inputs", "input", "images"),
    *("image", "imgs", "samples", "patterns"),
}
_PARAMETER_WORDS = {
    *("mu", "mean", "means", "sigma", "cov", "covariance", "prior", "priors", "loss"),
    *("parameters", "params"),
}
PART_WORDS = {"part", "batch", "fold", "chunk"}


def own_name(variable: Variable) -> str:
    """A variable's name without the folder, file or extension around it."""
    if not variable.is_whole_file:
        return variable.name.rpartition(": ")[2]
    path = variable.path
    if path.suffix in (".gz", ".bz2", ".xz"):
        path = path.with_suffix("")
    return path.name if path.suffix[1:].isdecimal() else path.stem


def bare_words(variable: Variable) -> list[str]:
    """The words of its name, less any for the split: Xtrain and X_test both give x."""
    return words_of(without_split(own_name(variable)))


def is_called(variable: Variable, words: set[str]) -> bool:
    return not words.isdisjoint(bare_words(variable))


def is_parameter(variable: Variable) -> bool:
    """Whether it is a mean, a covariance or the like that was saved beside the samples."""
    array = variable.array
    is_square = isinstance(array, np.ndarray) and array.shape == (len(array), len(array))
    return not variable.is_whole_file and (
        is_called(variable, _PARAMETER_WORDS) or (is_square and np.array_equal(array, array.T))
    )


def named_split(variable: Variable) -> str | None:
    return split_of(variable.name.rpartition(": ")[2]) or split_of(variable.path.name)


def label_name_score(variable: Variable) -> float:
    """How much the name sounds like labels. Class1 does not: it is the name of one class."""
    words = bare_words(variable)
    if variable.has_header and len(variable.columns) <= 2:
        words = (
            words_of(variable.columns[-1].name) if name_score(variable.columns[-1].name) else words
        )
    if words[-1:] in (["y"], ["t"]) or variable.path.suffix in (".labels", ".label", ".y"):
        return PLAINLY_NAMED
    return 0 if "class" in words[:-1] else max(map(name_score, words), default=0)


def listed_split(spare: Sequence[Variable], rows: int) -> tuple[Booleans, list[Variable]] | None:
    """The test rows, if two vectors such as trainIdx and testIdx share out all the row numbers,
    or one such as isTest marks them."""
    vectors = {named_split(v): v for v in spare if len(v.columns) == 1}
    for split, mark in ((TEST, 1), (TRAIN, 0)):
        if (mask := vectors.get(split)) and mask.size == rows and not label_name_score(mask):
            values = mask.columns[0].values
            if np.array_equal(np.unique(values), (0, 1)):
                return values == mark, [mask]
    if TRAIN not in vectors or TEST not in vectors:
        return None
    lists = [vectors[TRAIN], vectors[TEST]]
    training, test = (variable.columns[0].values for variable in lists)
    numbers = np.sort(np.append(training, test))
    if numbers[0] not in (0, 1) or not np.array_equal(numbers, numbers[0] + np.arange(rows)):
        return None
    return np.isin(numbers, test), lists
