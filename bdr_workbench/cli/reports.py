"""What `inspect` and `evaluate` print, as JSON values and as text."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from bdr_workbench.datasets import Dataset
from bdr_workbench.model.analysis import Analysis, Verdicts
from bdr_workbench.phrases import counted

Report = dict[str, Any]


def inspection(dataset: Dataset, notes: Sequence[str]) -> Report:
    features = []
    for feature, values in zip(dataset.features, dataset.training.values.T, strict=True):
        present = values[~np.isnan(values)]
        entry: Report = {
            "name": feature.name,
            "kind": feature.kind,
            "missing": len(values) - len(present),
            "mean": None,
        }
        if feature.categories is not None:
            entry["categories"] = list(feature.categories)
        elif len(present):
            entry["mean"] = _number((present / len(present)).sum())
        features.append(entry)
    counts = np.bincount(dataset.training.labels, minlength=len(dataset.class_names)).tolist()
    return {
        "rows": len(dataset.training),
        "test_rows": len(dataset.test or ()),
        "label": dataset.label,
        "classes": dict(zip(dataset.class_names, counts, strict=True)),
        "features": features,
        "set_aside": list(dataset.set_aside),
        "notes": [*notes, *dataset.notes],
    }


def evaluation(
    analysis: Analysis, method: str, verdicts: Verdicts | None, notes: Sequence[str]
) -> Report:
    """With no rows to judge, their figures are null."""
    unseen = len(analysis.true_classes) - len(analysis.classes)
    unused = [f"With this loss, “{name}” is never chosen." for name in analysis.unused_actions]
    scores = verdicts and verdicts.scores
    report = {
        "method": method,
        "model": analysis.fitted.family.name,
        "rows": len(analysis.rows),
        "classes": list(analysis.true_classes),
        "actions": list(analysis.loss.actions),
        "priors": analysis.priors.tolist() + [0.0] * unseen,
        "confusion": scores and scores.confusion.tolist(),
        "errors": scores and scores.errors,
        "error_rate": scores and scores.error_rate,
        "risk": scores and _number(scores.risk),
        "risk_at_priors": scores and _number(scores.risk_at_priors),
        "notes": [*notes, *(verdicts.notes if verdicts else ()), *unused],
    }
    if cells := analysis.cells:
        report["model_risk"] = {"value": _number(cells.risk), "standard_error": 0}
        report["p_correct"] = cells.correct
    return report


def inspection_text(report: Report) -> str:
    test = f" and {counted(report['test_rows'], 'test row')}" if report["test_rows"] else ""
    features = [
        [each["name"], each["kind"], each["missing"], "" if each["mean"] is None else each["mean"]]
        for each in report["features"]
    ]
    return _paragraphs(
        f"{counted(report['rows'], 'row')}{test}, labelled by {report['label']}",
        _columns([["class", "rows"], *report["classes"].items()]),
        _columns([["feature", "kind", "missing", "mean"], *features]),
        f"set aside: {', '.join(report['set_aside'])}" if report["set_aside"] else "",
        _notes(report),
    )


def evaluation_text(report: Report) -> str:
    figures = []
    if report["rows"]:
        figures += [
            ["errors", f"{report['errors']:,} of {report['rows']:,}"],
            ["error rate", report["error_rate"]],
            ["risk", report["risk"]],
            ["risk at the priors", report["risk_at_priors"]],
        ]
    if "p_correct" in report:
        figures += [
            ["risk if the model is true", report["model_risk"]["value"]],
            ["P(correct) if the model is true", report["p_correct"]],
        ]
    rows = zip(report["classes"], report["priors"], report["confusion"] or (), strict=False)
    confusion = [[name, prior, *counts] for name, prior, counts in rows]
    method = report["method"] + (" rows" if report["method"] in ("training", "test") else "")
    return _paragraphs(
        f"{report['model']}, {method}" + ("" if report["rows"] else ", no rows to judge"),
        _columns([["true \\ decided", "prior", *report["actions"]], *confusion])
        if confusion
        else "",
        _columns(figures),
        _notes(report),
    )


def _number(value: float) -> float | str:
    return float(value) if math.isfinite(value) else str(value)


def _columns(rows: Sequence[Sequence[Any]]) -> str:
    cells = [[f"{cell:.6g}" if isinstance(cell, float) else str(cell) for cell in r] for r in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
        for first, *rest in cells
    )


def _notes(report: Report) -> str:
    return "\n".join(f"note: {note}" for note in report["notes"])


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
