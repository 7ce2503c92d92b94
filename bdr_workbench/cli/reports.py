"""What `inspect` and `evaluate` print, as JSON values and as text."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from bdr_workbench.datasets import Dataset
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.performance import Performance, model_risk_of, separation_of
from bdr_workbench.model.scoreboard import model_section, scoreboard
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


def evaluation(analysis: Analysis, performance: Performance | None, notes: Sequence[str]) -> Report:
    """With no rows to judge, their figures are null. So is any rate that has no rows."""
    analysis = performance.analysis if performance else analysis
    unseen = len(analysis.true_classes) - len(analysis.classes)
    unused = [f"With this loss, “{name}” is never chosen." for name in analysis.unused_actions]
    scores, model = performance and performance.scores, model_risk_of(analysis)
    typed = analysis.project.problem or performance is None
    report = {
        "method": performance.plan.title if performance and not typed else "typed parameters",
        "model": analysis.fitted.family.name,
        "rows": scores.rows if scores else 0,
        "classes": list(analysis.true_classes),
        "actions": list(analysis.loss.actions),
        "priors": analysis.priors.tolist() + [0.0] * unseen,
        "confusion": scores and scores.confusion.tolist(),
        "errors": scores and scores.errors,
        "error_rate": scores and scores.error_rate,
        "risk": scores and _number(scores.risk),
        "risk_at_priors": scores and _number(scores.risk_at_priors),
        **(_further_scores(performance) if performance else {}),
        "model_risk": model
        and {
            "value": _number(model.value),
            "standard_error": _number(model.standard_error),
            "confusion": model.confusion.tolist(),
            "method": model.method,
        },
        "notes": [*notes, *(performance.notes if performance else ()), *unused],
    }
    if apart := separation_of(analysis):
        report["separation"] = {name: _number(value) for name, value in asdict(apart).items()}
    if cells := analysis.cells:
        report["p_correct"] = cells.correct
    return report


def _further_scores(performance: Performance) -> Report:
    interval, outcomes, roc = performance.interval, performance.outcomes, performance.roc
    (action, constant), (log_loss, brier) = (
        performance.best_constant,
        performance.log_loss_and_brier,
    )
    return {
        "risk_interval": interval and list(interval),
        "training_risk": performance.training and _number(performance.training.risk),
        "map_risk": _number(performance.map_risk),
        "best_constant": {"action": action, "risk": _number(constant)},
        "class_errors": performance.class_errors,
        "reject_rate": performance.reject_rate,
        "log_loss": _number(log_loss),
        "brier": brier,
        "positive": {
            "class": performance.analysis.classes[performance.positive],
            **asdict(outcomes),
            "sensitivity": outcomes.sensitivity,
            "specificity": outcomes.specificity,
            "precision": outcomes.precision,
            "roc_area": roc and roc.area,
        },
    }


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


def evaluation_text(report: Report, analysis: Analysis, performance: Performance | None) -> str:
    figures = []
    if performance:
        figures.append(["errors", f"{report['errors']:,} of {report['rows']:,}"])
        figures += [["risk", report["risk"]], ["risk at the priors", report["risk_at_priors"]]]
    if "p_correct" in report:
        figures.append(["P(correct) if the model is true", report["p_correct"]])
    rows = zip(report["classes"], report["priors"], report["confusion"] or (), strict=False)
    confusion = [[name, prior, *counts] for name, prior, counts in rows]
    sections = [*(scoreboard(performance) if performance else ()), model_section(analysis)]
    return _paragraphs(
        f"{report['model']}, " + (performance.basis if performance else "no rows to judge"),
        _columns([["true \\ decided", "prior", *report["actions"]], *confusion])
        if confusion
        else "",
        _columns(figures),
        *(
            _columns([[each.title, ""], *([f"  {e.name}", e.text] for e in each.entries)])
            for each in sections
        ),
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
