"""The command `evaluate`, and the options that say how a rule is judged."""

import json
from argparse import ArgumentParser, Namespace, _MutuallyExclusiveGroup
from dataclasses import replace
from typing import Any

from bdr_workbench.cli import reports
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.folds import method_objection, unit_count
from bdr_workbench.model.numbers import parse_number
from bdr_workbench.model.performance import nothing_to_judge, performance_of
from bdr_workbench.phrases import listed, quoted


def add_validation_options(parser: ArgumentParser, method: _MutuallyExclusiveGroup) -> None:
    method.add_argument("--training", action="store_true", help="use the training rows")
    method.add_argument("--folds", type=int, metavar="N", help="N seeded, stratified folds")
    method.add_argument("--leave-one-out", action="store_true", help="refit without each row")
    method.add_argument("--hold-out", metavar="SHARE", help="hold out a share, such as 0.3")
    parser.add_argument("--seed", type=int, metavar="N", help="of the folds or the hold-out")
    parser.add_argument("--positive", metavar="CLASS", help="the class set against the rest")


def with_validation(analysis: Analysis, options: Namespace) -> Analysis:
    changes = _changes(options)
    project = replace(analysis.project, validation=replace(analysis.project.validation, **changes))
    if options.training:
        project = replace(project, judged="training")
    analysis = analysis.following(project)
    if "method" in changes and (objection := method_objection(analysis, changes["method"])):
        raise InputError(f"{objection} Use --training.")
    most = unit_count(analysis)
    if options.folds is not None and not 2 <= options.folds <= most:
        raise InputError(f"The number of folds must be from 2 to {most:,}, the rows or groups.")
    if options.positive not in (None, *analysis.classes):
        raise InputError(
            f"There is no class {quoted(options.positive)}. Choose from {listed(analysis.classes)}."
        )
    return analysis


def evaluate(analysis: Analysis, notes: tuple[str, ...], options: Namespace) -> None:
    rowless = analysis.project.problem and nothing_to_judge(analysis)
    performance = None if rowless else performance_of(analysis)
    report = reports.evaluation(analysis, performance, notes)
    print(
        json.dumps(report)
        if options.json
        else reports.evaluation_text(report, analysis, performance)
    )


def _changes(options: Namespace) -> dict[str, Any]:
    methods = {
        "training": options.training,
        "folds": options.folds is not None,
        "leave-one-out": options.leave_one_out,
        "hold-out": options.hold_out is not None,
    }
    values = {
        "method": next((name for name, given in methods.items() if given), None),
        "folds": options.folds,
        "held_share": None if options.hold_out is None else parse_number(options.hold_out),
        "seed": options.seed,
        "positive": options.positive,
    }
    return {name: value for name, value in values.items() if value is not None}
