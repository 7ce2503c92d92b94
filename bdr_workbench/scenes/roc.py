"""One class against the rest at every threshold: the ROC, the cost curve and the risk."""

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import short_number
from bdr_workbench.model.operating import operating_point, path_of
from bdr_workbench.model.performance import Performance, performance_of
from bdr_workbench.phrases import listed, quoted, shortened
from bdr_workbench.scenes.captions import sentences
from bdr_workbench.scenes.charts import Chart, basis_caption, padded, positive_look, unit_axis
from bdr_workbench.scenes.scene import Area, Axis, Canvas, Line, Scene
from bdr_workbench.scenes.style import blend
from bdr_workbench.theory.curves import Roc, Stakes, logistic

NO_STAKES = "It needs a miss and a false alarm to each cost a finite amount more than being right."


def one_sided(name: str) -> str:
    return f"The judged rows must hold both {quoted(name)} and another class."


def roc_of(performance: Performance) -> Roc:
    if performance.roc is None:
        raise InputError(one_sided(performance.analysis.classes[performance.positive]))
    return performance.roc


def roc_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    performance, theme, chart = performance_of(analysis), canvas.theme, Chart(canvas.theme)
    roc, look, stakes = roc_of(performance), positive_look(performance, theme), _stakes(performance)
    hull, point = roc.points[roc.hull], np.array(operating_point(performance))
    chart.layers += [
        Area(np.vstack([hull, [1, 0]]), look.colour, 0.08),
        Line(np.array([[0.0, 0], [1, 1]]), theme.rule, 1.0),
    ]
    chart.curve("convex hull", hull, theme.faint_ink, 1.0)
    path = path_of(performance)  # ready for a drag, even where it is not drawn
    if len(performance.analysis.loss.actions) > 2:
        reached = path.points[path.reachable.start : path.reachable.stop]
        width = 1.4 if len(performance.analysis.classes) > 2 else 6.0  # with two, it is on the ROC
        chart.curve("the rule's path", reached, blend(theme.paper, theme.probe, 0.45), width)
    chart.curve(f"ROC, area {short_number(roc.area, 4)}", roc.points, look.colour)
    if stakes:
        along = np.array([stakes.probability_cost, 1 - stakes.probability_cost])
        chart.guide("equal cost", point + np.outer([-3, 3], along), theme.probe)
    chart.rule(point)
    return chart.scene(
        unit_axis("false positive rate (1 − specificity)"),
        unit_axis("true positive rate (sensitivity)"),
        _caption(performance, "Points above the dashed line cost less." if stakes else ""),
    )


def cost_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    performance, theme, chart = performance_of(analysis), canvas.theme, Chart(canvas.theme)
    curve, (alarms, hits) = roc_of(performance).cost_curve, operating_point(performance)
    chart.curve("constant action", [[0.0, 0], [0.5, 0.5], [1.0, 0]], theme.faint_ink, 1.0)
    chart.curve("best threshold", curve, positive_look(performance, theme).colour)
    if not performance.analysis.loss.extra_actions:
        chart.guide("", [[0, alarms], [1, 1 - hits]], theme.probe)
    cost = 0.0
    if stakes := _stakes(performance):
        cost = stakes.probability_cost * (1 - hits) + (1 - stakes.probability_cost) * alarms
        chart.rule([stakes.probability_cost, cost], "this rule")
    top = max(min(2.5 * curve[:, 1].max(), 0.5), 1.2 * cost, 0.02)
    return chart.scene(
        unit_axis("probability cost"),
        Axis("normalised expected cost", padded([0, top])),
        _caption(performance, "Across is the misses' share of prior × loss."),
    )


def threshold_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    performance, theme, chart = performance_of(analysis), canvas.theme, Chart(canvas.theme)
    roc, look, stakes = roc_of(performance), positive_look(performance, theme), performance.stakes
    if stakes is None or not stakes.are_finite:
        raise InputError(NO_STAKES)
    risks: Floats = stakes.risks(roc.points)
    edges = np.concatenate([[1], logistic(roc.scores), [0]])
    chart.curve("risk", np.column_stack([edges.repeat(2)[1:-1], risks.repeat(2)]), look.colour)

    bayes, at_bayes = float(logistic(np.array(stakes.threshold))), roc.point_at(stakes.threshold)
    least = np.flatnonzero(risks <= risks.min() + 1e-12 * np.abs(risks).max())
    best = int(least[np.abs(least - at_bayes).argmin()])
    place = (edges[best] + edges[best + 1]) / 2
    # The ends, where every row gets one decision, would flatten the part that matters.
    middle = risks[roc.point_at(4.0) : roc.point_at(-4.0) + 1]
    limits = padded([min(stakes.floor, risks[best]), risks[at_bayes], middle.max()])
    chart.guide("", [[bayes, limits[0]], [bayes, limits[1]]], theme.probe)
    chart.rule([bayes, risks[at_bayes]], f"Bayes threshold {short_number(bayes)}")
    chart.dots(f"best here {short_number(place)}", [place, risks[best]], theme.ink, "diamond", 10)
    return chart.scene(
        unit_axis(f"threshold on P({shortened(look.name, 24)} | x)"),
        Axis("risk", limits),
        _caption(
            performance,
            f"The Bayes threshold has a risk of {short_number(risks[at_bayes])}. The best one has "
            f"{short_number(risks[best])}, but was picked on these same rows.",
        ),
    )


def _stakes(performance: Performance) -> Stakes | None:
    """They price the rule's point only with finite losses, and if each other decision is a miss."""
    loss = performance.analysis.loss
    return None if loss.extra_actions or np.isinf(loss.values).any() else performance.stakes


def _caption(performance: Performance, reading: str) -> str:
    analysis, parts = performance.analysis, [basis_caption(performance), reading]
    if len(analysis.true_classes) > 2:
        parts.append(
            f"{quoted(analysis.classes[performance.positive])} against the rest, at mean losses; "
            "with more than two classes the rule can differ."
        )
    if extra := analysis.loss.extra_actions:
        parts.append(f"The curve is of rules that never choose {listed(extra)}.")
    return sentences(*parts)
