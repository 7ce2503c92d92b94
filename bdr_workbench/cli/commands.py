"""From parsed options to a project, and from a project to output."""

import io
import json
import sys
from argparse import Namespace
from dataclasses import fields, replace
from pathlib import Path

from bdr_workbench.cli import reports
from bdr_workbench.cli.arguments import split_names
from bdr_workbench.datasets import Imported, Layout, build_dataset
from bdr_workbench.errors import InputError
from bdr_workbench.export.figures import figure_format, save_figure
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.fitted import Fitted
from bdr_workbench.model.folds import cross_validate
from bdr_workbench.model.loss_text import parse_loss, read_loss
from bdr_workbench.model.numbers import parse_number
from bdr_workbench.model.priors import Priors
from bdr_workbench.model.project import Project, View
from bdr_workbench.model.source import Origin
from bdr_workbench.phrases import listed
from bdr_workbench.theory.loss import LossMatrix
from bdr_workbench.theory.settings import Settings

_DEFAULT_FOLDS = 5


def run(command: str, options: Namespace) -> None:
    if command == "plot":
        figure_format(options.output)
    layout = Layout(**{each.name: getattr(options, each.name, None) for each in fields(Layout)})
    origin = Origin(tuple(options.files), tuple(options.test), overrides=layout)
    imported = origin.read(
        label=options.label,
        features=split_names(options.features),
        numeric=split_names(options.numeric) or (),
        categorical=split_names(options.categorical) or (),
    )
    if command == "inspect":
        dataset = build_dataset(imported.table, imported.roles)
        _print(reports.inspection(dataset, imported.notes), reports.inspection_text, options.json)
    elif command == "evaluate":
        report = _evaluate(_analysis(imported, origin, options), imported, options)
        _print(report, reports.evaluation_text, options.json)
    else:
        _plot(_analysis(imported, origin, options), imported, options)


def _analysis(imported: Imported, origin: Origin, options: Namespace) -> Analysis:
    settings = Settings(**{each.name: getattr(options, each.name) for each in fields(Settings)})
    judged = "training" if options.training else "test"
    project = replace(Project.of(imported, origin), settings=settings, judged=judged)  # type: ignore[arg-type]
    fitted = Fitted(project.fit_request)
    classes = fitted.data.classes
    loss = _loss(options.loss, classes)
    if options.reject is not None:
        loss = loss.with_action("reject", options.reject)
    return Analysis(replace(project, priors=_priors(options.priors, classes), loss=loss), fitted)


def _loss(text: str | None, classes: tuple[str, ...]) -> LossMatrix:
    if text is None:
        return LossMatrix.zero_one(classes)
    # A loss has at least two rows, so a typed one has something between them.
    typed = any(mark in text for mark in ";\n]")
    return parse_loss(text, classes) if typed else read_loss(Path(text), classes)


def _priors(text: str, classes: tuple[str, ...]) -> Priors:
    if text in ("sample", "equal"):
        return Priors.named(text, classes)
    try:
        weights = [parse_number(part) for part in text.split(",")]
    except InputError as error:
        raise InputError(f"--priors takes sample, equal or a weight per class. {error}") from None
    return Priors.named(weights, classes)


def _evaluate(analysis: Analysis, imported: Imported, options: Namespace) -> reports.Report:
    notes = imported.notes + analysis.dataset.notes
    if options.training or (options.folds is None and analysis.dataset.test):
        notes += analysis.fitted.density.notes
        return reports.evaluation(analysis, analysis.split, analysis.verdicts(), notes)
    analysis = analysis.following(replace(analysis.project, judged="training"))
    count = min(_DEFAULT_FOLDS, len(analysis.rows)) if options.folds is None else options.folds
    return reports.evaluation(analysis, f"{count} folds", cross_validate(analysis, count), notes)


def _plot(analysis: Analysis, imported: Imported, options: Namespace) -> None:
    if options.axes is not None:
        axes = tuple(imported.table.column(key).name for key in split_names(options.axes) or ())
        if len(set(axes)) != len(axes) or len(axes) not in (1, 2):
            raise InputError("--axes takes one feature, or two different ones.")
        if unused := [name for name in axes if name not in imported.roles.features]:
            raise InputError(f"{listed(unused)} cannot be an axis. Choose among the features.")
        analysis = Analysis(replace(analysis.project, view=View(axes)), analysis.fitted)
    save_figure(analysis, options.view, options.output)
    for note in imported.doubts + analysis.dataset.notes + analysis.fitted.density.notes:
        print(f"note: {note}", file=sys.stderr)


def _print(report: reports.Report, as_text: reports.Writer, as_json: bool) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows may be cp1252
    print(json.dumps(report, allow_nan=False) if as_json else as_text(report))
