"""The commands and their options."""

import argparse
import csv
import re
from pathlib import Path
from typing import Any, NoReturn

from bdr_workbench.cli.evaluate import add_validation_options
from bdr_workbench.datasets.layout import CLASS_PLACES
from bdr_workbench.errors import InputError
from bdr_workbench.export.figures import FIGURES
from bdr_workbench.model.figure_style import LOOKS, MEASURES, PRESETS
from bdr_workbench.model.numbers import parse_number
from bdr_workbench.theory.families import FAMILIES
from bdr_workbench.theory.settings import OPTIONS

COMMANDS = {
    "inspect": "say how the files are read: rows, classes, features and assumptions",
    "evaluate": "score the rule: confusion matrix, errors and risk",
    "predict": "decide the rows of a new file: decision, posteriors and risks as CSV",
    "plot": "save a figure as PNG, SVG or PDF, or a sweep as an animated GIF",
    "report": "save data, model, rule, figures and validation as one HTML page",
    "parameters": "save the priors, loss and class parameters as JSON, MAT or LaTeX",
    "script": "save a Python script that rebuilds the rule and its figure",
    "save": "save data, model, priors and loss as a .bdr project",
    "lesson": "list the lessons, open one, or save it as a project",
}
_OUTPUTS = {
    "predict": "csv",
    "plot": "png|svg|pdf|gif",
    "report": "html",
    "parameters": "json|mat|tex",
    "script": "py",
    "save": "bdr",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        # Lets a loss such as "-1,2;3,-1" pass as a value and not as an option.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See “{self.prog} --help”.")


def window_parser() -> argparse.ArgumentParser:
    commands = "\n".join(f"  {name:<12}{text}" for name, text in COMMANDS.items())
    parser = _Parser(
        prog="bdr-workbench",
        description="Open the window of BDR Workbench, on data files or on an example.",
        epilog=f"commands (bdr-workbench COMMAND --help):\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    return parser


def command_parser(command: str) -> argparse.ArgumentParser:
    parser = _Parser(prog=f"bdr-workbench {command}", description=COMMANDS[command])
    if command == "lesson":
        parser.add_argument("name", nargs="?", metavar="NAME")
        parser.add_argument("-o", "--output", type=Path, metavar="OUT.bdr")
        return parser
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    _add_data_options(parser)
    if command != "inspect":
        _add_rule_options(parser)
    method = parser.add_mutually_exclusive_group()
    method.add_argument(
        "--test", nargs="+", type=Path, default=[], metavar="FILE", help="test rows"
    )
    if command != "inspect":
        add_validation_options(parser, method)
    if command == "plot":
        _add_figure_options(parser)
    elif command == "predict":
        parser.add_argument(
            "--on", nargs="+", type=Path, required=True, metavar="FILE", help="the rows to decide"
        )
    if command in _OUTPUTS:
        name = f"OUT.{_OUTPUTS[command]}"
        parser.add_argument("-o", "--output", type=Path, required=True, metavar=name)
    else:
        parser.add_argument("--json", action="store_true", help="print JSON")
    return parser


def _add_figure_options(parser: argparse.ArgumentParser) -> None:
    figure = parser.add_argument_group("figure")
    views = f"{', '.join(FIGURES)}; by default, the main plot"
    figure.add_argument("--view", choices=FIGURES, metavar="NAME", help=views)
    figure.add_argument("--axes", type=_names, metavar="A,B", help="one or two features")
    figure.add_argument("--preset", choices=list(PRESETS), help="sets the next four")
    for field, (name, unit, _, _) in MEASURES.items():
        kind = int if field == "dpi" else _number
        figure.add_argument(
            f"--{field.replace('_', '-')}", type=kind, metavar=unit.upper(), help=name.lower()
        )
    figure.add_argument("--look", choices=list(LOOKS), help="grey tells regions apart by hatching")
    figure.add_argument("--title")
    figure.add_argument("--caption", action=argparse.BooleanOptionalAction)
    figure.add_argument(
        "--sweep",
        type=_names,
        metavar="CLASS[,ACTION]",
        help="for a GIF: a class's prior, or the loss of an action when the class is true",
    )
    figure.add_argument("--between", nargs=2, type=_number, metavar=("A", "B"), help="its range")


def _add_data_options(parser: argparse.ArgumentParser) -> None:
    data = parser.add_argument_group("data (a column is a name, or a position counted from 1)")
    data.add_argument("--label", metavar="COL", help="the class column")
    data.add_argument("--features", metavar="COL,...", help="the columns to use")
    data.add_argument("--numeric", metavar="COL,...", help="read these as numbers")
    data.add_argument("--categorical", metavar="COL,...", help="read these as categories")
    data.add_argument("--sequence", metavar="COL", help="predict this column from its own past")
    data.add_argument("--order", type=int, metavar="N", help="past states to use; 1 by default")
    data.add_argument("--group", metavar="COL", help="rows that share its value get one decision")
    data.add_argument("--fold-by", metavar="COL", help="rows that share its value share a fold")
    data.add_argument("--observations", type=int, metavar="N", help="rows of a class per decision")
    layout = parser.add_argument_group("layout (each is guessed unless given)")
    layout.add_argument("--separator", type=_separator, help="one character, “tab” or “space”")
    layout.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="“.” or “,”")
    layout.add_argument("--header-row", type=int, metavar="N", help="0 for no header")
    layout.add_argument("--sheet", metavar="NAME")
    layout.add_argument("--missing", type=_names, metavar="WORD,...", help="marks for missing")
    layout.add_argument(
        "--merge-spellings",
        action=argparse.BooleanOptionalAction,
        help="treat names that differ only by case or spaces as one",
    )
    for prefix, rows in (("", "training"), ("test-", "test")):
        features, labels = f"--{prefix}feature-variables", f"--{prefix}label-variable"
        layout.add_argument(features, type=_names, metavar="NAME,...", help=f"{rows} features")
        layout.add_argument(labels, metavar="NAME", help=f"{rows} labels")
    layout.add_argument("--class-variables", type=_names, metavar="NAME,...", help="one per class")
    layout.add_argument("--samples-in", choices=["rows", "columns"])
    layout.add_argument("--split-column", metavar="COL", help="marks training and test rows")
    layout.add_argument(
        "--classes-in",
        choices=list(CLASS_PLACES),
        metavar="PLACE",
        help="“columns”, “first axis” or “last axis”, for classes with no labels",
    )


def _add_rule_options(parser: argparse.ArgumentParser) -> None:
    rule = parser.add_argument_group("rule")
    rule.add_argument("--model", choices=list(FAMILIES), metavar="NAME", help=", ".join(FAMILIES))
    rule.add_argument("--priors", metavar="sample|equal|P,P,...")
    rule.add_argument("--loss", help="“0,1;inf,0” or a CSV file; a row per true class")
    rule.add_argument("--reject", type=_number, metavar="COST", help="add the action “reject”")
    for name, option in OPTIONS.items():
        reading: dict[type, dict[str, Any]] = {
            bool: {"action": argparse.BooleanOptionalAction},
            int: {"type": int},
            float: {"type": _number},
            str: {"choices": list(dict(option.choices))},
        }
        rule.add_argument(
            f"--{name}", help=option.description.replace("%", "%%"), **reading[option.kind]
        )


def _number(text: str) -> float:
    try:
        return parse_number(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error).rstrip(".")) from None


def _names(text: str) -> tuple[str, ...]:
    return tuple(split_names(text) or ())


def split_names(text: str | None) -> list[str] | None:
    """Names between commas; one that holds a comma goes in double quotes."""
    return None if text is None else next(csv.reader([text], skipinitialspace=True), [])


def _separator(text: str) -> str:
    return {"tab": "\t", "\\t": "\t", "space": " "}.get(text, text)
