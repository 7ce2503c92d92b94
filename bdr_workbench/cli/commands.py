"""What each command does."""

import io
import json
import sys
from argparse import Namespace
from dataclasses import replace

from bdr_workbench.cli import reports
from bdr_workbench.cli.arguments import split_names
from bdr_workbench.cli.evaluate import evaluate, with_validation
from bdr_workbench.cli.projects import analyse, open_project
from bdr_workbench.errors import InputError
from bdr_workbench.export.figures import figure_format, save_figure
from bdr_workbench.export.files import save_project
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.data import Data
from bdr_workbench.phrases import listed
from bdr_workbench.scenes import views


def run(command: str, options: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe may not take every script
    if command == "lesson":
        return _lesson(options)
    if command == "plot":
        figure_format(options.output)
    project, notes = open_project(options)
    if command == "inspect":
        report = reports.inspection(Data(project.fit_request).dataset, notes)
        print(json.dumps(report) if options.json else reports.inspection_text(report))
        return 0
    analysis = with_validation(analyse(project, options), options)
    notes += analysis.dataset.notes
    if command == "evaluate":
        evaluate(analysis, notes, options)
        return 0
    notes += analysis.fitted.density.notes
    if command == "save":
        save_project(analysis.project, options.output)
    else:
        analysis = _on_axes(analysis, options.axes)
        save_figure(
            analysis, options.view or views.main_view(analysis), options.output, options.files
        )
    for note in notes:
        print(f"note: {note}", file=sys.stderr)
    return 0


def _lesson(options: Namespace) -> int:
    from bdr_workbench.model.lessons import lessons, open_lesson

    if options.name is None:
        if options.output:
            raise InputError("Name the lesson to save. “bdr-workbench lesson” lists them.")
        width = max(map(len, lessons()))
        print("\n".join(f"{name:<{width}}  {each.title}" for name, each in lessons().items()))
        return 0
    project = open_lesson(options.name)
    if options.output:
        save_project(project, options.output)
        return 0
    from bdr_workbench.ui.application import run_window

    return run_window([], project)


def _on_axes(analysis: Analysis, text: str | None) -> Analysis:
    if text is None:
        return analysis
    features = analysis.dataset.feature_names
    axes = tuple(
        key if key in features else analysis.data.table.column(key).name
        for key in split_names(text) or ()
    )
    if len(set(axes)) != len(axes) or len(axes) not in (1, 2):
        raise InputError("--axes takes one feature, or two different ones.")
    if unused := [name for name in axes if name not in features]:
        raise InputError(f"{listed(unused)} cannot be an axis. Choose among the features.")
    return analysis.following(replace(analysis.project, view=analysis.view.on_axes(axes)))
