"""Which column holds the classes."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from bdr_workbench.datasets.identifiers import reason_to_set_aside
from bdr_workbench.datasets.table import Column, Table, distinct
from bdr_workbench.datasets.wording import words_of

LABEL_WORDS = {
    *("class", "classes", "label", "labels", "target", "targets", "y", "species", "diagnosis"),
    *("outcome", "classification", "classlabel", "truth", "gnd", "lbl", "lab", "labs"),
    *("klasse", "classe", "clase", "survived"),
}
_LIKELY_WORDS = {
    *("category", "type", "group", "variety", "cultivar", "response", "result", "decision"),
    *("churn", "default", "spam", "digit", "letter", "status", "quality", "output"),
    *("purchase", "purchased", "direction", "disease", "play", "admit", "admitted", "approved"),
    *("fraud", "attrition"),
}
_SOURCE_WORDS = {"speaker", "subject", "patient", "session", "site", "batch", "fold", "year"}
PLAINLY_NAMED, NAMED, HINTED = 7.0, 4.0, 2.5  # the points that a name can earn
CLEAR_LEAD = 2.0


def label_candidates(table: Table) -> list[str]:
    """The columns that can be the label, in the table's order."""
    return [
        column.name for column in table.columns if _can_be_label(column) or _is_named_label(column)
    ]


def _is_named_label(column: Column) -> bool:
    is_few = column.few_values is not None and len(column.few_values) > 1
    return is_few and name_score(column.name) > 0 and not is_measured(column)


def _can_be_label(column: Column) -> bool:
    values = column.few_values
    if values is None or len(values) < 2:
        return False
    is_declared = column.is_label or column.is_nominal or column.texts is not None
    return is_declared or looks_like_classes(column) or _could_be_codes(column)


def _could_be_codes(column: Column) -> bool:
    """Whether the values are few enough to name classes, with nothing else to say that they do."""
    values = column.few_values
    if values is None:
        return False
    if (values == np.round(values)).all():
        return len(values) <= min(30, max(3, len(column) / 3))
    return len(values) <= min(5, len(column) / 3)


def is_measured(column: Column) -> bool:
    """Whether it holds too many fractions to be a label, whatever it is called."""
    top = column.values[:1000]
    return column.texts is None and len(distinct(top[top != np.round(top)])) > 10


def looks_like_classes(column: Column) -> bool:
    """Whether the values alone suggest classes: a few words or codes, each of them repeated."""
    values = column.few_values
    if values is None or len(values) < 2 or column.aside:
        return False
    if column.texts is not None:
        return len(values) <= max(2, len(column) / 2)
    if not (values == np.round(values)).all() or len(values) > max(2, len(column) / 3):
        return False
    return len(values) <= 3 or bool(values[-1] - values[0] < 1.5 * len(values) and values[0] <= 3)


def name_score(name: str) -> float:
    words = words_of(name)
    if "".join(words) in LABEL_WORDS:
        return PLAINLY_NAMED
    if (LABEL_WORDS - {"y", "lab"}).intersection(words):
        return NAMED
    return HINTED if _LIKELY_WORDS.intersection(words) else 0


def _scores(table: Table, candidates: Sequence[Column]) -> list[float]:
    kept = [column for column in table.columns if not reason_to_set_aside(table, column)]
    kept_names = {column.name for column in kept}
    texts = [column for column in kept if column.texts is not None and not column.stray]
    vocabularies = Counter(column.texts for column in texts)
    has_x = any(column.name.lower() == "x" for column in kept)

    def score(column: Column) -> float:
        class_like = looks_like_classes(column)
        # Beside an x, a y of many values is a coordinate.
        is_coordinate = has_x and column.name.lower() == "y" and len(kept) > 2
        points = 0.0 if is_coordinate else name_score(column.name)
        points += 100 * column.is_label + 4 * class_like + 3 * bool(column.test_gap)
        if column.name not in kept_names:
            return points - (2 if class_like and name_score(column.name) else 8)
        points += 4 * (column is kept[-1]) + 2 * (column is kept[0])
        if column is kept[-1] and column.texts is None and class_like:
            points += 2.5 if len(distinct(column.values[:1000])) <= 3 else 0.5
        points -= 2 * (column.name.lower() in ("sex", "gender"))  # more often a feature
        points -= 6 * (column.name.lower() in _SOURCE_WORDS)
        if column.texts is not None and not column.stray:
            points += 5 if len(texts) == 1 else 0 if column is kept[0] else 0.5
            points -= 3 * (vocabularies[column.texts] > 2)  # one of many y/n answers
        top = column.values[:100_000]
        return points - 1.5 * bool(np.isnan(top).mean() > 0.01)

    return [score(column) for column in candidates]


def _may_be_meant(column: Column) -> bool:
    # A text or well-named column of one class, or of too many, is still the label that the user
    # means, and refusing it says more than falling back on a measurement would.
    if column.aside:
        return False
    if column.texts is not None and not column.stray:
        return True
    if name_score(column.name) >= PLAINLY_NAMED:
        return not is_measured(column)
    if column.stray:
        return column.few_values is not None and len(column.few_values) <= len(column) / 2
    return _can_be_label(column) or _is_named_label(column)


def ranked_labels(table: Table, excluded: Collection[str] = ()) -> list[Column]:
    """The likeliest label, followed by any that are nearly as likely."""
    declared = [c for c in table.columns if c.is_label and c.name not in excluded]
    if declared:
        return declared
    candidates = [c for c in table.columns if c.name not in excluded and _may_be_meant(c)]
    scores = _scores(table, candidates)
    ranked = sorted(zip(scores, candidates, strict=True), key=lambda pair: -pair[0])
    likely = [column for score, column in ranked if ranked[0][0] - score < CLEAR_LEAD]
    if len(likely) != 1:
        return likely
    best, first = likely[0], table.columns[0]
    rivals = _rivals_by_place(table, candidates, best)
    if rivals == [first] and (best.texts or (_is_grouped(first) and not _is_grouped(best))):
        return [first, best]
    return [best, *rivals]


def _is_grouped(column: Column) -> bool:
    """Whether the rows come one value after another, as the rows of classes often do."""
    values = column.few_values  # twice over, with test rows under the training rows
    changes = int(np.count_nonzero(column.values[1:] != column.values[:-1]))
    return values is not None and changes < 2 * len(values)


def _is_letter(column: Column) -> bool:
    return column.few_values is not None and set(map(len, column.texts or ())) == {1}


def _rivals_by_place(table: Table, candidates: Sequence[Column], best: Column) -> list[Column]:
    """Among several columns of codes, coming last is little to go on: an unnamed first column may
    be the label as well, and so may a yes/no column when the last has many values."""
    if name_score(best.name) or best.test_gap:
        return []
    if best.texts is not None:
        letters = [c for c in candidates if _is_letter(c)]
        are_all_letters = len(letters) > 5 and best in letters and letters[0] is table.columns[0]
        is_decision = are_all_letters and len(letters[0].texts or ()) == 2 < len(best.texts) - 1
        return letters[:1] if is_decision else []
    codes = [c for c in candidates if c is not best and looks_like_classes(c)]
    count = {c: len(c.few_values) for c in (best, *codes) if c.few_values is not None}
    if not best.name.startswith("column "):
        return [
            c
            for c in codes
            if count[best] > 12 or count[c] == 2 < count[best] - (1 if c.texts else 3)
        ]
    is_one_of_many = any(count[c] == count[best] for c in codes[1:])
    first = [c for c in codes if c is table.columns[0] and count[c] <= min(3, count[best])]
    return first if is_one_of_many else []
