"""The command `evaluate`."""

import json
from argparse import ArgumentParser, Namespace, _MutuallyExclusiveGroup
from dataclasses import replace

from bdr_workbench.cli import reports
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.folds import cross_validate

_DEFAULT_FOLDS = 5


def add_validation_options(parser: ArgumentParser, method: _MutuallyExclusiveGroup) -> None:
    method.add_argument("--training", action="store_true", help="use the training rows")
    method.add_argument("--folds", type=int, metavar="N", help="N seeded, stratified folds")


def with_validation(analysis: Analysis, options: Namespace) -> Analysis:
    if options.training:
        return analysis.following(replace(analysis.project, judged="training"))
    return analysis


def evaluate(analysis: Analysis, notes: tuple[str, ...], options: Namespace) -> None:
    report = _report(analysis, notes, options)
    print(json.dumps(report) if options.json else reports.evaluation_text(report))


def _report(analysis: Analysis, notes: tuple[str, ...], options: Namespace) -> reports.Report:
    typed = analysis.project.problem is not None
    if not len(analysis.rows) and not typed:
        raise InputError("No class has enough rows for one decision. Use fewer observations.")
    if options.folds is None and (options.training or typed or analysis.dataset.test):
        if not options.training:
            analysis = analysis.following(replace(analysis.project, judged="test"))
        method = "typed parameters" if typed else analysis.split
        verdicts = analysis.verdicts() if len(analysis.rows) else None
        return reports.evaluation(analysis, method, verdicts, notes + analysis.fitted.density.notes)
    analysis = analysis.following(replace(analysis.project, judged="training"))
    count = min(_DEFAULT_FOLDS, len(analysis.rows)) if options.folds is None else options.folds
    return reports.evaluation(analysis, f"{count} folds", cross_validate(analysis, count), notes)
