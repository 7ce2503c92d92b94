"""From the variables of any files to one table. Every format goes through here."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bdr_workbench.datasets.choosing import choose_plans, offer_variables, record_plans
from bdr_workbench.datasets.class_axes import classes_by_axis, classes_by_column
from bdr_workbench.datasets.empty_rows import with_gaps
from bdr_workbench.datasets.joining import stack
from bdr_workbench.datasets.label_guess import name_score
from bdr_workbench.datasets.labels import (
    label_in,
    with_label,
    with_one_hot_label,
    with_paired_label,
)
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.naming import listed_split, named_split, own_name
from bdr_workbench.datasets.plan import Plan
from bdr_workbench.datasets.series import with_series_headers
from bdr_workbench.datasets.shaping import (
    COLUMNS,
    ROWS,
    as_table,
    is_vector,
    with_images,
    with_single_samples,
)
from bdr_workbench.datasets.splits import (
    TEST,
    VALIDATION,
    with_split_column,
    without_split,
)
from bdr_workbench.datasets.table import Column, Table, coded, text_column
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.datasets.wording import unique_names
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import listed, quoted


def _class_names(plan: Plan, has_test: bool) -> list[str]:
    names = [own_name(variable) for variable in plan.features]
    if has_test:
        names = [without_split(name) or name for name in names]
    if len(set(names)) < len(names):  # such as cats/data.txt and dogs/data.txt
        names = [variable.name for variable in plan.features]
    return names


def _class_tables(names: list[str], tables: list[Variable]) -> list[Variable]:
    if (
        all(len(table.columns) == 1 for table in tables)
        and len({t.columns[0].name for t in tables}) > 1
    ):
        tables = [replace(t, columns=(replace(t.columns[0], name="value"),)) for t in tables]
    return [
        with_label(
            table,
            text_column("", np.zeros(table.shape[0], np.intp), [name], aside="the source"),
            "class",
        )
        for table, name in zip(tables, names, strict=True)
    ]


def _side_by_side(tables: Sequence[Variable]) -> Variable:
    if len({table.shape[0] for table in tables}) > 1:
        raise InputError(
            f"{', '.join(table.description for table in tables)} differ in length, so they cannot "
            "be features of the same samples. Choose variables of one length."
        )
    columns = [column for table in tables for column in table.columns]
    names = unique_names(
        own_name(table) if is_vector(table) and not table.has_header else column.name
        for table in tables
        for column in table.columns
    )
    renamed = (replace(column, name=name) for column, name in zip(columns, names, strict=True))
    return replace(tables[0], columns=tuple(renamed))


def _rows_of(plan: Plan, findings: Findings, has_test: bool, label_name: str = "") -> Variable:
    """One table of the plan's samples, with their labels as a column."""
    if plan.classes_in:
        classes = (
            classes_by_column(as_table(plan.features[0], ROWS, findings))
            if plan.classes_in == COLUMNS
            else classes_by_axis(plan.features[0], plan.classes_in)
        )
        tables = [as_table(each, plan.samples_in, findings) for each in classes.values()]
        return stack(_class_tables(list(classes), tables), findings)
    tables = [as_table(variable, plan.samples_in, findings) for variable in plan.features]
    if plan.per_class:
        return stack(_class_tables(_class_names(plan, has_test), tables), findings)
    if plan.labels is None and not all(map(is_vector, tables)):
        is_wide = len({table.shape[1] for table in tables}) > 1 and not tables[0].has_header
        if not is_wide:
            return stack(tables, findings)
    table = tables[0] if len(tables) == 1 else _side_by_side(tables)
    if plan.labels is None:
        return with_gaps(table) if len(tables) == 1 else table
    label = label_in(plan.labels, table.shape[0], findings)
    if label is None:
        raise InputError(
            f"{plan.labels.description} does not hold one label for each sample of "
            f"{plan.features[0].description}. Choose other labels."
        )
    if not label_name:
        is_named = plan.labels.has_header and label.name not in ("x", "0")  # from R and pandas
        stem = "label" if plan.labels.is_whole_file else without_split(own_name(plan.labels))
        label_name = label.name if is_named else stem or "label"
    return with_paired_label(table, plan.labels, label, label_name)


def _with_feature_names(
    table: Variable, spare: Sequence[Variable]
) -> tuple[Variable, Variable | None]:
    """The table with its columns named by a list of distinct words of just that length."""
    features = [column for column in table.columns if not column.is_label]
    for variable in spare if not table.has_header else ():
        if is_vector(variable) and variable.size == len(features) != table.shape[0]:
            words = as_table(variable, ROWS, Findings()).columns[0]
            is_for_classes = name_score(own_name(variable)) > 0
            if len(words.texts or ()) > 0.9 * len(features) and not is_for_classes:
                given = [words.text(index) or c.name for index, c in enumerate(features)]
                names = unique_names([*given, *(c.name for c in table.columns[len(features) :])])
                columns = (replace(c, name=n) for c, n in zip(table.columns, names, strict=True))
                return replace(table, columns=tuple(columns)), variable
    return table, None


def _with_test_rows(rows: Variable, test: Plan, findings: Findings) -> Variable:
    label = rows.columns[-1]
    if test.per_class and set(label.texts or ()).isdisjoint(_class_names(test, has_test=True)):
        test = replace(test, per_class=False)  # it has a column of labels, or none at all
    test_rows = _rows_of(test, findings, has_test=True, label_name=label.name)
    if label.is_label and not test_rows.has_header and test_rows.shape[1] == rows.shape[1] - 1:
        gap = f"There are no labels for the test rows of {test_rows.name}. Open them too."
        missing = Column("", np.full(test_rows.shape[0], np.nan), test_gap=gap)
        test_rows = with_label(test_rows, missing, label.name)
    if label.aside and not test.per_class:
        test_rows = _with_classes_by_number(test_rows, label.texts or ())
    return stack([rows, test_rows], findings, is_test=True)


def _with_classes_by_number(test_rows: Variable, classes: Sequence[str]) -> Variable:
    """Test rows labelled 1 and 2 are of the classes called class1 and class2."""
    *features, label = test_rows.columns
    names = {"".join(filter(str.isdecimal, name)).lstrip("0") or "0": name for name in classes}
    if label.texts is not None or label.few_values is None or len(names) < len(classes):
        return test_rows
    codes, numbers = coded(label)
    if not numbers or not set(numbers) <= set(names):
        return test_rows
    named = text_column(label.name, codes, [names[number] for number in numbers])
    return replace(test_rows, columns=(*features, named))


def assemble(
    name: str, variables: Sequence[Variable], extra: Sequence[Variable], findings: Findings
) -> Table:
    """The table that the variables make. `extra` are those of files given as test data."""
    variables, extra = (with_series_headers(each, findings) for each in (variables, extra))
    every = [*variables, *extra]
    variables, extra = with_single_samples(variables, every), with_single_samples(extra, every)
    offer_variables(variables, findings)
    training, test = choose_plans(variables, extra, findings)
    used = training.variables + (test.variables if test else ())
    spare = [variable for variable in (*variables, *extra) if variable not in used]
    record_plans(training, None if extra else test, len(variables) > 1, findings)
    for variable in used:
        if variable.findings is not None:
            findings.adopt(variable.findings)

    rows = _rows_of(training, findings, has_test=test is not None)
    training_rows, is_test = rows.shape[0], None
    if test is not None:
        findings.assumptions.append(f"test rows from {listed(v.name for v in test.variables)}")
        rows = _with_test_rows(rows, test, findings)
        is_test = np.arange(rows.shape[0]) >= training_rows
    elif findings.given.split_column is None and (split := listed_split(spare, training_rows)):
        is_test, lists = split
        findings.assumptions.append(f"test rows given by {quoted(lists[-1].name)}")
        spare = [variable for variable in spare if variable not in lists]
    rows, vocabulary = _with_feature_names(rows, spare)
    if vocabulary is not None:
        spare.remove(vocabulary)
        findings.assumptions.append(f"feature names from {quoted(vocabulary.name)}")
    if spare:
        _check_files_used(
            [v for v in spare if v.shape[0] != training_rows or not training.labels], used, findings
        )
        findings.assumptions.append(f"{listed(v.name for v in spare)} not used")

    columns = tuple(
        replace(column, spelling=None) if column.spelling else column
        for column in with_one_hot_label(rows, findings).columns
    )
    table = Table(name, columns, is_test, unused=tuple(variable.name for variable in spare))
    return with_images(table if is_test is not None else with_split_column(table, findings))


def _check_files_used(spare: Sequence[Variable], used: Sequence[Variable], found: Findings) -> None:
    """A file that the user opened and that fits nowhere is an error, not something to list."""
    if found.given.feature_variables or found.given.class_variables:
        return
    paths = {variable.path for variable in used}
    for variable in spare:
        if variable.path not in paths and named_split(variable) not in (VALIDATION, TEST):
            raise InputError(
                f"{variable.description} does not go with {used[0].description}: it has neither "
                "the same columns nor one label for each sample. Open them one at a time."
            )
