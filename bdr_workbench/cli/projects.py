"""From the files and options of a command to a project. Options overrule a project file."""

import re
from argparse import Namespace
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from bdr_workbench.cli.arguments import split_names
from bdr_workbench.datasets import Layout
from bdr_workbench.errors import InputError
from bdr_workbench.model.added_rows import with_test_files
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.fitted import Fitted
from bdr_workbench.model.folds import with_fold_by
from bdr_workbench.model.loss_text import parse_loss, read_loss
from bdr_workbench.model.numbers import parse_number
from bdr_workbench.model.priors import Priors
from bdr_workbench.model.project import Project, Structure
from bdr_workbench.model.source import Origin, project_among
from bdr_workbench.theory.loss import LossMatrix
from bdr_workbench.theory.settings import Settings


def open_project(options: Namespace) -> tuple[Project, tuple[str, ...]]:
    """The project with the DATA options applied, and what was assumed in reading it."""
    if options.sequence and options.label:
        raise InputError("--sequence names the label already. Leave --label out.")
    if options.sequence and options.features:
        raise InputError("A sequence is predicted from its own past alone. Leave --features out.")
    roles: dict[str, Any] = {
        "label": options.sequence or options.label,
        "features": () if options.sequence else split_names(options.features),
        "numeric": split_names(options.numeric) or (),
        "categorical": split_names(options.categorical) or (),
    }
    layout = Layout(**_given(options, Layout))
    if path := project_among(options.files):
        if layout != Layout():
            raise InputError("A project holds its data as read, so layout options do not apply.")
        from bdr_workbench.model.project_file import read_project

        project = _with_structure(_with_roles(read_project(path), **roles), options)
        return with_test_files(project, options.test) if options.test else (project, ())
    origin = Origin(tuple(options.files), tuple(options.test), overrides=layout)
    imported = origin.read(**roles)
    return _with_structure(Project.of(imported, origin), options), imported.notes


def analyse(project: Project, options: Namespace) -> Analysis:
    """Apply the RULE options."""
    project = replace(project, settings=replace(project.settings, **_given(options, Settings)))
    if project.problem and options.model:
        project = replace(project, problem=project.problem.with_model(options.model))
    fitted = Fitted(project.fit_request)
    classes = fitted.data.classes
    if options.priors is not None:
        project = replace(project, priors=_priors(options.priors, classes))
    analysis = Analysis(project, fitted)
    loss = analysis.loss if options.loss is None else _loss(options.loss, classes)
    if options.reject is not None:
        has_reject = "reject" in loss.extra_actions and options.loss is None
        loss = (loss.without_action("reject") if has_reject else loss).with_action(
            "reject", options.reject
        )
    return analysis if loss == analysis.loss else analysis.following(analysis.with_loss(loss))


def idle_options(analysis: Analysis, options: Namespace) -> tuple[str, ...]:
    """Notes on the given settings that this model does not have."""
    family = analysis.fitted.family
    used = {"model", *analysis.fitted.settings_of(family)}
    return tuple(
        f"--{name} does not apply to the model {family.name}, and was not used."
        for name in _given(options, Settings)
        if name not in used
    )


def _given(options: Namespace, kind: type) -> dict[str, Any]:
    values = {each.name: getattr(options, each.name, None) for each in fields(kind)}
    return {name: value for name, value in values.items() if value is not None}


def _with_roles(
    project: Project, label: str | None, features: list[str] | None, **kinds: list[str]
) -> Project:
    table, roles = project.source.table, project.roles
    if label is not None:
        roles = roles.with_label(table, label)
    if features:
        roles = roles.with_features(table, features)
    for kind, names in kinds.items():
        for name in names:
            roles = roles.with_kind(table, name, kind)
    if project.problem and roles != project.roles:
        raise InputError("A typed problem's classes and features cannot be changed by options.")
    return project.with_roles(roles)


def _with_structure(project: Project, options: Namespace) -> Project:
    if options.fold_by:
        project = with_fold_by(project, project.source.table.column(options.fold_by).name)
    order = options.order
    if order is not None and not (options.sequence or project.structure.order):
        raise InputError("--order needs --sequence, the column to predict.")
    if order is not None and order < 1:
        raise InputError("--order must be 1 or more.")
    if not (options.sequence or order or options.group) and options.observations is None:
        return project
    group = project.source.table.column(options.group).name if options.group else None
    count = 1 if options.observations is None else options.observations
    return project.with_structure(Structure(order or int(bool(options.sequence)), group, count))


def loss_file(text: str | None) -> Path | None:
    # A typed loss has something between its rows or, if that was forgotten, only numbers.
    return None if text is None or re.search(r"[;\n\]]|^[-\d\s,.]*$", text) else Path(text)


def _loss(text: str, classes: tuple[str, ...]) -> LossMatrix:
    path = loss_file(text)
    return read_loss(path, classes) if path else parse_loss(text, classes)


def _priors(text: str, classes: tuple[str, ...]) -> Priors:
    if text in ("sample", "equal"):
        return Priors.named(text, classes)
    try:
        weights = [parse_number(part) for part in text.split(",")]
    except InputError as error:
        raise InputError(f"--priors takes sample, equal or a weight per class. {error}") from None
    return Priors.named(weights, classes)
