"""Which rule a picture shows, and which rows."""

import numpy as np

from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import short_number
from bdr_workbench.model.probe import value_text
from bdr_workbench.phrases import counted, shortened
from bdr_workbench.theory.closed_forms import enumerate_cells

_MOST_NAMED_VALUES = 3
_MOST_SUMMED_CELLS = 2500


def model_title(analysis: Analysis) -> str:
    fitted = analysis.fitted
    return fitted.family.title + (", set by hand" if fitted.by_hand else "")


def rule_caption(analysis: Analysis) -> str:
    plane, total = analysis.plane, len(analysis.dataset.features)
    names = " and ".join(shortened(name, 40) for name in plane.axes)
    if plane.kind != "alone":
        what = f"a slice through the rule for all {total:,} features{_slice_place(analysis)}"
    elif plane.is_whole:
        what = f"the rule for {names}"
    else:
        what = f"the rule for {names} alone, not the one for all {total:,} features"
    caption = f"{model_title(analysis)}: {what}."
    if plane.draws > 1 and analysis.project.structure.group is not None:
        return f"{caption} It is for the median group size, {plane.draws:,}. A point is a group."
    if plane.draws > 1:
        return f"{caption} Each point is the mean of {plane.draws:,} observations."
    return caption if plane.shows_rows else f"{caption} It is drawn for a single observation."


def _slice_place(analysis: Analysis) -> str:
    plane = analysis.plane
    others = (
        [
            f"{shortened(feature.name, 24)} {shortened(value_text(value, feature, 3), 24)}"
            for feature, value in zip(analysis.dataset.features, plane.anchor.tolist(), strict=True)
            if feature.name not in plane.axes
        ]
        if len(plane.anchor) <= _MOST_NAMED_VALUES + len(plane.axes)
        else []
    )
    if plane.kind == "slice" and others:
        return f", at {', '.join(others)}"
    along = {"fisher": ", along Fisher's axes", "principal": ", along the principal axes"}
    through = "the chosen values" if analysis.view.anchor else "the centre of the data"
    return f"{along.get(plane.kind, '')}, at {through}"


def points_caption(analysis: Analysis) -> str:
    plane = analysis.plane
    if not len(plane.rows) or not plane.shows_rows or "points" in analysis.view.hidden:
        return ""
    placed = len(plane.chart.placed)
    rows = counted(placed, analysis.case_noun)
    if len(plane.drawn) < placed:
        rows = f"a sample of {len(plane.drawn):,} of {rows}"
    if plane.kind != "alone":
        rows += ", projected onto the slice"
    if unplaced := len(plane.rows) - placed:
        rows += f", without the {unplaced:,} that lack a value here"
    return f"Points: {rows}."


def correct_caption(analysis: Analysis) -> str:
    """For a plane of discrete features."""
    plane = analysis.plane
    levels = [plane.density.levels(axis) for axis in range(len(plane.axes))]
    sizes = [np.inf if each is None else len(each) for each in levels]
    if plane.kind != "alone" or np.prod(sizes) > _MOST_SUMMED_CELLS:
        return ""
    cells = (
        analysis.cells
        if plane.is_whole and analysis.cell_count
        else enumerate_cells(plane.density, len(sizes), analysis.priors, analysis.loss.values)
    )
    return f"By the model, P(correct) = {short_number(cells.correct, 4)}." if cells else ""


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
