"""Which variables are features, labels, classes or test data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bdr_workbench.datasets.class_axes import orientation_in_class, place_of_classes
from bdr_workbench.datasets.label_guess import NAMED, PLAINLY_NAMED
from bdr_workbench.datasets.labels import find_labels, is_plain_label, label_in, own_label
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.naming import (
    FEATURE_WORDS,
    PART_WORDS,
    bare_words,
    is_called,
    is_parameter,
    label_name_score,
    named_split,
)
from bdr_workbench.datasets.shaping import (
    COLUMNS,
    ROWS,
    as_table,
    can_turn,
    is_vector,
    sample_count,
    sample_size,
)
from bdr_workbench.datasets.splits import TRAIN
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import listed, quoted


@dataclass(frozen=True)
class Plan:
    """Where the samples of one split come from."""

    features: tuple[Variable, ...]
    labels: Variable | None = None  # None when a column or the variables' names give them
    per_class: bool = False
    samples_in: str = ROWS
    classes_in: str = ""  # when one variable keeps the classes apart by their place in it

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.features if self.labels is None else (*self.features, self.labels)


def _orientations(variable: Variable, findings: Findings) -> list[str]:
    """The ways that its samples could lie, the likelier first."""
    if not can_turn(variable) or is_vector(variable):
        return [ROWS]
    if findings.given.samples_in:
        return [findings.given.samples_in]
    return [COLUMNS, ROWS] if len(variable.shape) > 2 and variable.column_major else [ROWS, COLUMNS]


def _usual_orientation(
    group: Sequence[Variable], findings: Findings, tests: Sequence[Variable] = ()
) -> str:
    """Samples lie along the axis whose length varies, or else along the longer one."""
    main = group[0]
    ways = _orientations(main, findings)
    fitting = [way for way in ways if len({sample_size(v, way) for v in group}) == 1]
    twins = [v for v in tests if bare_words(v) == bare_words(main) and not is_vector(v)]
    sizes = {way: {sample_size(v, way) for v in (main, *twins)} for way in ways}
    fitting = [way for way in fitting if len(sizes[way]) == 1] or fitting
    if len(fitting) < 2 or len(main.shape) > 2 or main.shape[1] <= main.shape[0]:
        return (fitting or ways)[0]
    if len(group) == 1:
        return COLUMNS if own_label(main, COLUMNS) and not own_label(main, ROWS) else ROWS
    samples_in = COLUMNS if main.shape[0] <= min(20, main.shape[1] / 2) else ROWS
    findings.doubts.append(
        f"{main.description} was read with samples in {samples_in}. Choose the other way round "
        "if that is wrong."
    )
    return samples_in


def _doubt(taken: Variable, part: str, rivals: Sequence[Variable], findings: Findings) -> None:
    if rivals:
        findings.doubts.append(
            f"{quoted(taken.name)} was taken as the {part} rather than "
            f"{listed(rival.name for rival in rivals)}. Change that if it is wrong."
        )


def _promise(variable: Variable) -> tuple[bool, bool, bool]:
    """What speaks for a variable as the features, apart from its size."""
    is_table = not is_vector(variable)
    is_labelled = is_table and variable.has_header and own_label(variable, ROWS) is not None
    is_named = is_labelled or is_called(variable, FEATURE_WORDS)
    return is_table, named_split(variable) == TRAIN, is_named


def _likeliest_first(pool: Sequence[Variable]) -> list[Variable]:
    def rank(variable: Variable) -> tuple[tuple[bool, ...], int, bool]:
        is_text = is_vector(variable) and variable.columns[0].texts is not None
        return _promise(variable), variable.size, not (is_text or label_name_score(variable))

    return sorted(pool, key=rank, reverse=True)


def _with_labels(main: Variable, pool: Sequence[Variable], findings: Findings) -> Plan | None:
    """The plan that pairs these features with another variable's labels, if any fit."""
    wanted = findings.given.label_variable
    if wanted == "" or (
        wanted is None and main.has_header and is_plain_label(own_label(main, ROWS))
    ):
        return None
    ways = _orientations(main, findings)
    for samples_in in ways:
        samples = sample_count(main, samples_in)
        if wanted:
            found = [v for v in pool if v.name == wanted and label_in(v, samples, findings)]
        elif samples > 2 or samples_in == ways[0]:  # any two values look like two classes
            found = find_labels(main, samples, pool, findings)
        else:
            found = []
        if found:
            _doubt(found[0], "labels", found[1:], findings)
            if len(ways) > 1 and main.shape == (samples, samples):
                findings.doubts.append(
                    f"{quoted(main.name)} is square, and was read with a sample in each row. "
                    "Choose samples in columns if that is wrong."
                )
            return Plan((main,), found[0], samples_in=samples_in)
    return None


def _are_alike(main: Variable, other: Variable, samples_in: str) -> bool:
    if main.has_header and other.has_header:
        names = [{column.name.casefold() for column in v.columns} for v in (main, other)]
        is_single = len(names[0]) == len(names[1]) == 1
        return names[0] == names[1] or is_single or (main.pads_with_zeros and other.pads_with_zeros)
    return sample_size(main, samples_in) == sample_size(other, samples_in)


def _peers(main: Variable, pool: Sequence[Variable], findings: Findings) -> list[Variable]:
    """The variables that hold the same features as the main one, itself included."""
    usable = [v for v in pool if v is main or not is_parameter(v)]
    ways = _orientations(main, findings)
    return max(([v for v in usable if _are_alike(main, v, way)] for way in ways), key=len)


def _name_their_classes(peers: Sequence[Variable], samples_in: str) -> bool:
    """Whether a first or last column holds one value in each table, and another in the next."""
    tables = [as_table(peer, samples_in, Findings()) for peer in peers if len(peer.shape) == 2]
    for edge in (0, -1) if tables and not is_vector(tables[0]) else ():
        columns = [table.columns[edge] for table in tables]
        if all(c.few_values is not None and len(c.few_values) == 1 for c in columns):
            return len({column.text(0) for column in columns}) > 1
    return False


def _plan_peers(peers: Sequence[Variable], tests: Sequence[Variable], findings: Findings) -> Plan:
    """Tables with the same features are one class each, parts of one table, or rivals."""
    parts = Plan(tuple(peers), samples_in=_usual_orientation(peers, findings, tests))
    is_in_parts = all(is_called(peer, PART_WORDS) for peer in peers)
    if is_in_parts or _name_their_classes(peers, parts.samples_in):
        return parts
    labels = [own_label(peer, parts.samples_in) for peer in peers]
    if findings.given.class_variables is None and not all(map(is_plain_label, labels)):
        if None in labels:
            return replace(parts, per_class=True)
        is_one_file = len({peer.path for peer in peers}) == 1
        per_class = all(
            is_called(peer, {"class"})
            or (not is_called(peer, FEATURE_WORDS) and peer.has_header != is_one_file)
            for peer in peers
        )
        if per_class or not is_one_file:
            findings.doubts.append(
                f"{listed(peer.name for peer in peers)} could be one class each, or parts of one "
                "table with a label column. They were read as "
                f"{'classes' if per_class else 'parts'}; change that if it is wrong."
            )
            return replace(parts, per_class=per_class)
    if len({peer.path for peer in peers}) > 1:
        return parts
    # Within one file, labelled tables are more often versions of the data than parts of it.
    _doubt(peers[0], "data", peers[1:], findings)
    return replace(parts, features=parts.features[:1])


def _check_no_labels_left(main: Variable, others: Sequence[Variable], findings: Findings) -> None:
    """Labels that do not fit must not lead to some feature being taken for the label."""
    wanted = findings.given.label_variable
    for other in others:
        is_named = label_name_score(other) >= PLAINLY_NAMED and other.size > 10
        is_likely = wanted is None and is_vector(other) and (other.is_whole_file or is_named)
        if other.name == wanted or (is_likely and not is_plain_label(own_label(main, ROWS))):
            raise InputError(
                f"{other.description} does not hold one class label for each sample of "
                f"{main.description}. Check that it holds classes, and that neither has lost a row."
            )


def _completed(plan: Plan, pool: Sequence[Variable], findings: Findings) -> Plan:
    """A plan of features and labels, with sibling vectors joined and any rivals named."""
    main = plan.features[0]
    samples = sample_count(main, plan.samples_in)
    others = [v for v in pool if v is not plan.labels]
    if is_vector(main) and not is_called(main, FEATURE_WORDS - {"x"}):
        vectors = [v for v in others if is_vector(v) and v.size == samples]
        return replace(plan, features=tuple(v for v in vectors if v is main or _is_feature(v)))
    rivals = [
        other
        for other in others
        if other is not main
        and _promise(other) == _promise(main)
        and label_in(other, samples, findings) is None
        and (samples in (other.shape[0], other.shape[-1]) or _with_labels(other, pool, Findings()))
    ]
    _doubt(main, "data", rivals, findings)
    return plan


def _is_feature(vector: Variable) -> bool:
    return label_name_score(vector) < NAMED or bare_words(vector) == ["y"]


def plan_training(
    pool: Sequence[Variable],
    chosen: Sequence[Variable],
    tests: Sequence[Variable],
    findings: Findings,
) -> Plan:
    """The plan for the training data. `chosen` are the features, if the user has named them."""
    candidates = [v for v in pool if v.name != findings.given.label_variable]
    main, *rest = chosen or _likeliest_first(candidates)
    comparable = [v for v in rest if is_vector(v) == is_vector(main) and 20 * v.size >= main.size]
    for candidate in () if findings.given.classes_in else (main, *comparable):
        if plan := _with_labels(candidate, pool, findings):
            return (
                replace(plan, features=tuple(chosen))
                if chosen
                else _completed(plan, pool, findings)
            )

    peers = list(chosen) or _peers(main, pool, findings)
    _check_no_labels_left(main, [v for v in pool if v not in peers], findings)
    if not chosen:
        if len(peers) > 1:
            return _plan_peers(peers, tests, findings)
        _doubt(main, "data", [v for v in comparable if _promise(v) == _promise(main)], findings)
    if len(peers) == 1 and (place := place_of_classes(main, findings)):
        return Plan((main,), None, False, orientation_in_class(main, place, findings), place)
    return Plan(tuple(peers), samples_in=_usual_orientation(peers, findings))


def plan_classes(classes: Sequence[Variable], findings: Findings) -> Plan:
    return Plan(tuple(classes), per_class=True, samples_in=_usual_orientation(classes, findings))


def _test_features(pool: Sequence[Variable], training: Plan) -> list[Variable]:
    model = training.features[0]
    alike = [v for v in pool if _are_alike(model, v, training.samples_in)]
    if training.classes_in:
        return [v for v in pool if len(v.shape) == len(model.shape) and not is_vector(v)][:1]
    if training.labels is None and alike:
        return alike
    twins = [v for each in training.features for v in alike if bare_words(v) == bare_words(each)]
    # A table that is not alike is still meant to be used, and joining it will say what it lacks.
    tables = [v for v in pool if v.is_whole_file or not is_vector(v)]
    return list(dict.fromkeys(twins)) or _likeliest_first(alike or tables)[:1]


def plan_test(
    pool: Sequence[Variable], chosen: Sequence[Variable], training: Plan, findings: Findings
) -> Plan | None:
    """The test data that corresponds to the training data; None if the pool holds none."""
    features = chosen or _test_features(pool, training)
    if not features:
        return None
    labels = []
    if training.labels is not None:
        others = [v for v in pool if v not in features]
        samples = sample_count(features[0], training.samples_in)
        labels = [v for v in others if bare_words(v) == bare_words(training.labels)]
        labels += find_labels(features[0], samples, others, findings)
        labels += [v for v in others if is_vector(v) and v.is_whole_file]
    return replace(training, features=tuple(features), labels=next(iter(labels), None))
