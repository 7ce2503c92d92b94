"""Which variables are features, labels, classes or test data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bdr_workbench.datasets.identifiers import reason_to_set_aside
from bdr_workbench.datasets.label_guess import looks_like_classes, name_score
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.shaping import (
    COLUMNS,
    ROWS,
    as_table,
    can_turn,
    is_vector,
    label_in,
    sample_count,
    sample_size,
)
from bdr_workbench.datasets.splits import TRAIN, split_of, without_split
from bdr_workbench.datasets.table import Column, Table
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.datasets.wording import listed, quoted, words_of
from bdr_workbench.errors import InputError

_FEATURE_WORDS = {
    *("x", "data", "features", "feature", "feat", "feats", "fea", "inputs", "input", "images"),
    *("image", "imgs", "samples", "patterns"),
}
_PARAMETER_WORDS = {"mu", "mean", "means", "sigma", "cov", "covariance", "prior", "priors", "loss"}
_PART_WORDS = {"part", "batch", "fold", "chunk"}


@dataclass(frozen=True)
class Plan:
    """Where the samples of one split come from."""

    features: tuple[Variable, ...]
    labels: Variable | None = None  # None when a column or the variables' names give them
    per_class: bool = False
    samples_in: str = ROWS

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.features if self.labels is None else (*self.features, self.labels)


def own_name(variable: Variable) -> str:
    """A variable's name without the folder, file or extension around it."""
    if not variable.is_whole_file:
        return variable.name.rpartition(": ")[2]
    path = (
        variable.path.with_suffix("")
        if variable.path.suffix in (".gz", ".bz2", ".xz")
        else variable.path
    )
    return path.name if path.suffix[1:].isdecimal() else path.stem


def _bare_words(variable: Variable) -> list[str]:
    return words_of(without_split(own_name(variable)))


def _label_name_score(variable: Variable) -> float:
    """How much the name sounds like labels. Class1 does not: it is the name of one class."""
    words = _bare_words(variable)
    if variable.has_header and len(variable.columns) <= 2 and name_score(variable.columns[-1].name):
        return name_score(variable.columns[-1].name)
    if words[-1:] in (["y"], ["t"]) or variable.path.suffix in (".labels", ".label", ".y"):
        return 7
    if "class" in words[:-1]:
        return 0
    return max((name_score(word) for word in words), default=0)


def _label_column(variable: Variable) -> Column | None:
    """The column of a table that most plainly holds labels, if any does."""
    if variable.array is not None:
        variable = (
            as_table(variable, ROWS, Findings())
            if len(variable.shape) == 2 and variable.size < 10**7 and variable.shape[1] < 10**3
            else variable
        )
    columns = variable.columns
    for column in columns:
        is_named = (
            variable.has_header and name_score(column.name) >= 4 and column.name.lower() != "y"
        )
        if column.is_label or (is_named and column.few_values is not None):
            return replace(column, is_label=True)
    table = Table(variable.name, columns)
    likely = [c for c in columns if looks_like_classes(c) and not reason_to_set_aside(table, c)]
    edges = [c for c in likely if c in (columns[0], columns[-1]) or name_score(c.name)]
    return edges[-1] if edges and len(likely) < len(columns) else None


def orientations(variable: Variable, findings: Findings) -> list[str]:
    """The ways that its samples could lie, the likelier first."""
    if not can_turn(variable) or is_vector(variable):
        return [ROWS]
    if findings.given.samples_in:
        return [findings.given.samples_in]
    return [COLUMNS, ROWS] if len(variable.shape) > 2 and variable.column_major else [ROWS, COLUMNS]


def find_labels(
    main: Variable, samples: int, pool: Sequence[Variable], findings: Findings
) -> list[tuple[float, Variable]]:
    """The variables that could label the samples, each with a score, the likeliest first."""
    scored = []
    for other in pool:
        label = None if other is main else label_in(other, samples, findings)
        if label is None:
            continue
        named = _label_name_score(other)
        plain = looks_like_classes(label)
        if is_vector(main) and not named and label.levels is None:
            # Two vectors of counts are two classes, not values and their labels.
            plain = plain and not looks_like_classes(as_table(main, ROWS, findings).columns[0])
            plain = plain and label.few_values is not None and len(label.few_values) <= 3
        if plain or (named >= 4 and (label.few_values is not None or not is_vector(main))):
            scored.append((named + 4 * plain + (label.levels is not None), other))
    return sorted(scored, key=lambda pair: -pair[0])


def _with_labels(main: Variable, pool: Sequence[Variable], findings: Findings) -> Plan | None:
    wanted = findings.given.label_variable
    own = _label_column(main) if main.has_header and wanted is None else None
    if wanted == "" or (own is not None and own.is_label):
        return None
    ways = orientations(main, findings)
    for samples_in in ways:
        samples = sample_count(main, samples_in)
        if wanted:
            fitting = [v for v in pool if v.name == wanted and label_in(v, samples, findings)]
            ranked = [(0.0, labels) for labels in fitting]
        else:
            ranked = find_labels(main, samples, pool, findings)
            # With a label for each column, a list of feature names could pass for labels.
            ranked = [
                (s, v)
                for s, v in ranked
                if s >= 4 and (samples > 2 or len(ways) == 1 or samples_in == ways[0])
            ]
        if not ranked:
            continue
        score, labels = ranked[0]
        if rivals := [other.name for points, other in ranked[1:] if score - points < 2]:
            findings.doubts.append(
                f"{quoted(labels.name)} was taken as the labels, but {listed(rivals)} could be "
                "them too. Choose the labels if that is wrong."
            )
        if len(ways) > 1 and len(main.shape) == 2 and main.shape[0] == main.shape[1]:
            findings.doubts.append(
                f"{quoted(main.name)} is square, and was read with a sample in each row. Choose "
                "samples in columns if that is wrong."
            )
        return Plan((main,), labels, samples_in=samples_in)
    return None


def _usual_orientation(group: Sequence[Variable], findings: Findings) -> str:
    """Samples lie along the axis whose length varies, or else along the longer one."""
    main = group[0]
    ways = orientations(main, findings)
    fitting = [way for way in ways if len({sample_size(v, way) for v in group}) == 1]
    if len(fitting) != 2 or len(main.shape) > 2:
        return (fitting or ways)[0]
    rows, columns = main.shape
    if columns <= rows:
        return ROWS
    if len(group) == 1:
        turned = as_table(main, COLUMNS, findings)
        if _label_column(main) is not None or _label_column(turned) is None:
            return ROWS
        return COLUMNS
    samples_in = COLUMNS if rows <= 20 and columns >= 2 * rows else ROWS
    findings.doubts.append(
        f"{main.description} was read with samples in {samples_in}. Choose the other way round "
        "if that is wrong."
    )
    return samples_in


def _are_alike(main: Variable, other: Variable, samples_in: str) -> bool:
    if main.has_header and other.has_header:
        names = [{column.name.casefold() for column in v.columns} for v in (main, other)]
        is_single = len(names[0]) == len(names[1]) == 1
        return names[0] == names[1] or is_single or (main.pads_with_zeros and other.pads_with_zeros)
    return sample_size(main, samples_in) == sample_size(other, samples_in)


def _peers(main: Variable, pool: Sequence[Variable], findings: Findings) -> list[Variable]:
    """The variables that hold the same features as the main one, itself included."""
    usable = [
        v
        for v in pool
        if v is main or v.is_whole_file or not _PARAMETER_WORDS & set(_bare_words(v))
    ]
    groups = [
        [v for v in usable if _are_alike(main, v, way)] for way in orientations(main, findings)
    ]
    return max(groups, key=len)


def _group_plan(peers: Sequence[Variable], findings: Findings) -> Plan:
    """Tables with the same features are either parts of one table or one class each."""
    samples_in = _usual_orientation(peers, findings)
    labels = [_label_column(peer) for peer in peers] if samples_in == ROWS else [None]
    is_certain = all(label is not None and label.is_label for label in labels)
    in_parts = all(_PART_WORDS & set(_bare_words(peer)) for peer in peers)
    names = listed(peer.name for peer in peers)
    if findings.given.class_variables is None and not is_certain and not in_parts:
        if None in labels:
            return Plan(tuple(peers), per_class=True, samples_in=samples_in)
        is_per_class = all("class" in _bare_words(peer) or peer.has_header for peer in peers)
        findings.doubts.append(
            f"{names} could be one class each, or parts of one table with a label column. They "
            f"were read as {'classes' if is_per_class else 'parts'}; change that if it is wrong."
        )
        if is_per_class:
            return Plan(tuple(peers), per_class=True, samples_in=samples_in)
    is_one_class_each = all(
        c is not None and c.few_values is not None and len(c.few_values) == 1 for c in labels
    )
    if len({peer.path for peer in peers}) == 1 and not in_parts and not is_one_class_each:
        # Within one file, labelled tables are more often versions of the data than parts of it.
        _doubt_features(peers[0], peers[1:], findings)
        return Plan((peers[0],), samples_in=samples_in)
    return Plan(tuple(peers), samples_in=samples_in)


def _doubt_features(main: Variable, rivals: Sequence[Variable], findings: Findings) -> None:
    if rivals:
        findings.doubts.append(
            f"{quoted(main.name)} was taken as the data, but {listed(v.name for v in rivals)} "
            "could be it too. Choose another if that is wrong."
        )


def _rank(variable: Variable) -> tuple[bool, bool, bool, int]:
    is_named = bool(_FEATURE_WORDS & set(_bare_words(variable)))
    return (
        not is_vector(variable),
        split_of(variable.name) == TRAIN,
        is_named
        or (
            not is_vector(variable) and variable.has_header and _label_column(variable) is not None
        ),
        variable.size
        - (_label_name_score(variable) > 0)
        - any(c.levels for c in variable.columns[:1]),
    )


def _check_no_labels_left(main: Variable, pool: Sequence[Variable], findings: Findings) -> None:
    """Labels of the wrong length must not lead to some feature being taken for the label."""
    own = _label_column(main)
    for other in pool:
        is_meant = other.name == findings.given.label_variable or (
            findings.given.label_variable is None
            and is_vector(other)
            and not (own and own.is_label)
            and (
                other.is_whole_file
                or (
                    _label_name_score(other) >= 7
                    and 2 * other.size > min(main.shape)
                    and other.size > 10
                )
            )
        )
        if other is not main and is_meant:
            raise InputError(
                f"{other.description} does not hold one class label for each sample of "
                f"{main.description}. Check that neither has lost a row or gained a header."
            )


def plan_training(pool: Sequence[Variable], chosen: Sequence[Variable], findings: Findings) -> Plan:
    """The plan for the training data. `chosen` are the features, if the user has named them."""
    ranked = list(chosen) or sorted(pool, key=_rank, reverse=True)
    largest = max(variable.size for variable in ranked)
    for main in ranked:
        plan = (
            _with_labels(main, pool, findings)
            if 20 * main.size >= largest or main is ranked[0]
            else None
        )
        if plan is None or (is_vector(main) and not is_vector(ranked[0]) and not chosen):
            continue
        if chosen:
            return replace(plan, features=tuple(chosen))
        samples = sample_count(main, plan.samples_in)
        beside = [v for v in pool if v is not plan.labels and samples in (v.shape[0], v.shape[-1])]
        if is_vector(main) and not _FEATURE_WORDS & set(_bare_words(main)[-1:]):
            return replace(plan, features=tuple(v for v in beside if is_vector(v)))
        rivals = [v for v in beside if v is not main and _rank(v)[:3] == _rank(main)[:3]]
        _doubt_features(main, [v for v in rivals if not label_in(v, samples, findings)], findings)
        return plan

    main = ranked[0]
    peers = list(chosen) or _peers(main, pool, findings)
    _check_no_labels_left(main, [v for v in pool if v not in peers], findings)
    if len(peers) > 1 and not chosen:
        return _group_plan(peers, findings)
    if not chosen:
        rivals = [
            v for v in ranked[1:] if _rank(v)[:3] == _rank(main)[:3] and 10 * v.size > main.size
        ]
        _doubt_features(main, rivals, findings)
    return Plan(tuple(peers), samples_in=_usual_orientation(peers, findings))


def plan_classes(classes: Sequence[Variable], findings: Findings) -> Plan:
    return Plan(tuple(classes), per_class=True, samples_in=_usual_orientation(classes, findings))


def plan_test(
    pool: Sequence[Variable], chosen: Sequence[Variable], training: Plan, findings: Findings
) -> Plan | None:
    """The test data that corresponds to the training data; None if the pool holds none."""
    model = training.features[0]
    stems = [_bare_words(variable) for variable in training.features]
    features = list(chosen) or [
        v
        for stem in stems
        for v in pool
        if _bare_words(v) == stem and v.is_whole_file == model.is_whole_file
    ]
    if not chosen and (training.per_class or not features or training.labels is None):
        alike = [v for v in pool if _are_alike(model, v, training.samples_in)]
        features = (
            alike
            if training.labels is None and alike
            else features or sorted(alike, key=_rank)[-1:]
        )
    if not features:
        # A whole file of test rows is meant to be used, and joining it will say what it lacks.
        features = sorted((v for v in pool if v.is_whole_file or v.has_header), key=_rank)[-1:]
    if not features:
        return None
    plan = replace(training, features=tuple(dict.fromkeys(features)), labels=None)
    if training.labels is None:
        return plan
    samples = sample_count(features[0], training.samples_in)
    others = [v for v in pool if v not in features]
    fitting = [v for v in others if label_in(v, samples, findings) is not None]
    stem = _bare_words(training.labels)
    twins = [v for v in others if _bare_words(v) == stem]
    likely = [v for _, v in find_labels(features[0], samples, fitting, findings)]
    return replace(plan, labels=next(iter(twins + likely), None))
