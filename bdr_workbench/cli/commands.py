"""What each command does."""

import io
import json
import sys
from argparse import Namespace

from bdr_workbench.cli import reports
from bdr_workbench.cli.evaluate import evaluate, with_validation
from bdr_workbench.cli.projects import analyse, idle_options, loss_file, open_project
from bdr_workbench.errors import InputError
from bdr_workbench.export.figures import FORMATS, Plate, on_axes, save_figure
from bdr_workbench.export.files import file_format, refuse_input, save_project
from bdr_workbench.export.parameters import save_parameters
from bdr_workbench.export.predictions import save_predictions
from bdr_workbench.export.report import save_report
from bdr_workbench.export.script import save_script
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.data import Data
from bdr_workbench.model.figure_style import MEASURES
from bdr_workbench.model.sweeping import Sweep, sweep_targets
from bdr_workbench.phrases import listed, quoted


def run(command: str, options: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe may not take every script
    if command == "lesson":
        return _lesson(options)
    if command == "plot":
        file_format(options.output, "A figure", FORMATS)
    if command not in ("inspect", "evaluate", "save"):
        read = [*options.files, *options.test, loss_file(options.loss)]
        refuse_input(options.output, filter(None, read))
    project, notes = open_project(options)
    if command == "inspect":
        report = reports.inspection(Data(project.fit_request).dataset, notes)
        print(json.dumps(report) if options.json else reports.inspection_text(report))
        return 0
    analysis = with_validation(analyse(project, options), options)
    notes += analysis.dataset.notes + analysis.fitted.density.notes + _edit_notes(analysis)
    notes += idle_options(analysis, options)
    if command == "evaluate":
        evaluate(analysis, notes, options)
        return 0
    output = options.output
    match command:
        case "save":
            save_project(analysis.project, output)
        case "plot":
            _plot(analysis, options)
        case "predict":
            notes += save_predictions(analysis, options.on, output)
        case "report":
            save_report(analysis, output)
        case "parameters":
            save_parameters(analysis, output)
        case "script":
            notes += save_script(analysis, output)
    for note in notes:
        print(f"note: {note}", file=sys.stderr)
    return 0


def _edit_notes(analysis: Analysis) -> tuple[str, ...]:
    return tuple(
        f"The {edit.parameter} of {'all classes' if edit.owner is None else quoted(edit.owner)} "
        "was set by hand, not estimated."
        for edit in analysis.fitted.by_hand
    )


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


def _plot(analysis: Analysis, options: Namespace) -> None:
    if options.axes is not None:
        analysis = on_axes(analysis, options.axes)
    plate = Plate.of(analysis, options.view)
    given = {
        name: getattr(options, name) for name in ("preset", "title", "look", "caption", *MEASURES)
    }
    changes = {name: value for name, value in given.items() if value is not None}
    style = analysis.project.figure_style.changed(plate.name, **changes)
    save_figure(plate, style, options.output, _sweep(analysis, options))


def _sweep(analysis: Analysis, options: Namespace) -> Sweep | None:
    if options.output.suffix.lower() != ".gif":
        if options.sweep or options.between:
            raise InputError("A sweep is an animation. End the output's name in .gif.")
        return None
    sweep = analysis.project.view.sweep
    if options.sweep:
        truth, *others = options.sweep
        action = others[0] if others else None
        if others[1:] or (truth, action) not in sweep_targets(analysis):
            raise InputError(
                f"--sweep takes a class ({listed(analysis.classes)}) for its prior, or a class and "
                "an action with a comma between them for a loss."
            )
        sweep = Sweep.of(analysis, truth, action)
    if sweep is None:
        raise InputError("A GIF shows a sweep. Say with --sweep which prior or loss changes.")
    return Sweep(sweep.truth, sweep.action, *options.between) if options.between else sweep
