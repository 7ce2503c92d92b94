"""The plans for training and test rows, as the user set them or as they were guessed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bdr_workbench.datasets.layout import PREVIEW_COLUMNS, PREVIEW_ROWS, Findings
from bdr_workbench.datasets.naming import named_split
from bdr_workbench.datasets.plan import Plan, plan_classes, plan_test, plan_training
from bdr_workbench.datasets.shaping import (
    COLUMNS,
    ROWS,
    can_turn,
    is_vector,
    sample_size,
)
from bdr_workbench.datasets.splits import (
    TEST,
    TRAIN,
    VALIDATION,
)
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import listed, quoted


def _pools(variables: Sequence[Variable]) -> tuple[list[Variable], list[Variable]]:
    """The variables for training and for testing. Validation data stands in for test data."""
    splits = [named_split(variable) for variable in variables]
    training = [v for v, split in zip(variables, splits, strict=True) if split in (TRAIN, None)]
    held_out = TEST if TEST in splits else VALIDATION
    test = [v for v, split in zip(variables, splits, strict=True) if split == held_out]
    if not training or (
        TRAIN not in splits and all(map(is_vector, training)) and not all(map(is_vector, test))
    ):
        return list(variables), []
    return training, test


def _pick(names: Sequence[str] | None, variables: Sequence[Variable]) -> list[Variable]:
    by_name = {variable.name: variable for variable in variables}
    if unknown := [name for name in names or () if name and name not in by_name]:
        raise InputError(
            f"There is no variable {listed(unknown)}. Choose from {listed(by_name, 20)}."
        )
    return [by_name[name] for name in names or () if name]


def offer_variables(variables: Sequence[Variable], findings: Findings) -> None:
    if len(variables) > 1:
        options = {variable.name: variable.description for variable in variables}
        for field in ("feature_variables", "test_feature_variables", "class_variables"):
            findings.offer(field, options)
        for field in ("label_variable", "test_label_variable"):
            findings.offer(field, {"": "A column of the features"} | options)
    if any(v.is_turned or not is_vector(v) for v in variables):
        findings.offer("samples_in", {ROWS: "Rows", COLUMNS: "Columns"})
    for variable in variables[:20]:
        if not (variable.is_sheet or any(p.name == variable.path.name for p in findings.previews)):
            findings.show(variable.description, enumerate(_top_cells(variable), 1))


def _top_cells(variable: Variable) -> list[list[str]]:
    if variable.array is None:
        rows = range(min(PREVIEW_ROWS, variable.shape[0]))
        return [[c.text(row) for c in variable.columns[:PREVIEW_COLUMNS]] for row in rows]
    array = variable.array
    if isinstance(array, np.ndarray):
        corner = array[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
        corner = corner.reshape(*corner.shape[:2], -1)[:, :, 0]
    else:
        corner = array.tocsc()[:PREVIEW_ROWS, :PREVIEW_COLUMNS].toarray()
    return [[f"{value:.6g}" for value in row] for row in corner.astype(float).tolist()]


def choose_plans(
    variables: Sequence[Variable], extra: Sequence[Variable], findings: Findings
) -> tuple[Plan, Plan | None]:
    given = findings.given
    pool, test_pool = _pools(variables)
    features = _pick(given.feature_variables, variables)
    labels = _pick([given.label_variable or ""], variables)
    test_features = _pick(given.test_feature_variables, variables)
    test_labels = _pick([given.test_label_variable or ""], variables)
    classes = _pick(given.class_variables, variables)
    if both := [v.name for v in test_features if v in features + classes]:
        raise InputError(f"{listed(both)} cannot give both training and test rows. Choose one use.")
    pool = [v for v in dict.fromkeys(pool + labels) if v not in test_features + test_labels]
    if classes:
        training = plan_classes(classes, findings)
    elif features or (pool and pool != labels):
        training = plan_training(pool, features, test_pool, findings)
    else:
        raise InputError("No variable is left for the features. Choose one for them.")

    if extra:
        own_test = _pools(extra)[1]
        test = plan_test(own_test or extra, (), training, findings)
        if test is None:
            raise InputError(
                f"{extra[0].path.name} holds nothing with the features of "
                f"{training.features[0].description}. Choose test data with the same features."
            )
        return training, test
    if given.test_feature_variables == ():
        return training, None
    test_pool = [v for v in dict.fromkeys(test_pool + test_labels) if v not in training.variables]
    test = plan_test(test_pool, test_features, training, findings)
    if test is not None and not test_features and _lacks_only_labels(test, training):
        findings.assumptions.append(f"no labels in {quoted(test.features[0].name)}")
        return training, None
    if test is not None and given.test_label_variable is not None:
        test = replace(test, labels=next(iter(test_labels), None))
    return training, test


def _lacks_only_labels(test: Plan, training: Plan) -> bool:
    """Test rows without a header that are one column short are there to be predicted."""
    ours, theirs = training.features[0], test.features[0]
    if training.labels or training.per_class or training.classes_in or theirs.has_header:
        return False
    return sample_size(theirs, test.samples_in) == sample_size(ours, training.samples_in) - 1


def record_plans(training: Plan, test: Plan | None, is_choice: bool, findings: Findings) -> None:
    """Put the plans into the layout and into words."""
    main = training.features[0]
    is_turned = main.is_turned or (training.samples_in == COLUMNS and can_turn(main))
    findings.settle("samples_in", COLUMNS if is_turned else ROWS)
    if is_turned and len(main.shape) == 2:
        findings.assumptions.append("a sample in each column")
    if main.is_sheet and len(training.variables) == 1 and test is None:
        findings.settle("sheet", main.name)
        findings.assumptions.append(f"sheet {quoted(main.name)}")
    elif is_choice:
        names = tuple(variable.name for variable in training.features)
        findings.settle("class_variables", names if training.per_class else ())
        findings.settle("feature_variables", () if training.per_class else names)
        findings.settle("label_variable", training.labels.name if training.labels else "")
        findings.settle(
            "test_feature_variables", tuple(v.name for v in test.features) if test else ()
        )
        findings.settle("test_label_variable", test.labels.name if test and test.labels else "")
        if training.labels:
            labels = quoted(training.labels.name)
            findings.assumptions += [f"features from {listed(names)}", f"labels from {labels}"]
        else:
            phrase = "one class each in" if training.per_class else "rows from"
            findings.assumptions.append(f"{phrase} {listed(names)}")
