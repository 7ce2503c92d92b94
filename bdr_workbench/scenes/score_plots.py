"""Confusion matrices, rejection, calibration, and risk against rows or a setting."""

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.comparison import Standing, best_of
from bdr_workbench.model.folds import plan_of
from bdr_workbench.model.learning import learning_curve
from bdr_workbench.model.numbers import short_number
from bdr_workbench.model.performance import model_risk_of, performance_of
from bdr_workbench.model.scoreboard import percent
from bdr_workbench.phrases import shortened
from bdr_workbench.scenes.charts import Chart, basis_caption, padded, positive_look, unit_axis
from bdr_workbench.scenes.scene import Area, Axis, Boxes, Canvas, Scene, Text
from bdr_workbench.scenes.style import Colour, Theme, blend
from bdr_workbench.theory.settings import OPTIONS

NO_MODEL_RISK = "It needs a normalised density for every class, which neighbours do not give."
_RIGHT, _WRONG = "#3b7de0", "#ec7a55"
_MOST_WRITTEN = 14  # columns whose cells have room for a number


def confusion_fill(row: int, column: int, share: float, class_count: int, theme: Theme) -> Colour:
    """`share` is the cell's part of its row."""
    hue = theme.faint_ink if column >= class_count else _RIGHT if row == column else _WRONG
    return blend(theme.paper, hue, round(0.1 * min(1000 * share, 1) + 0.26 * share**0.5, 2))


def confusion_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    performance = performance_of(analysis)
    counts = performance.scores.confusion
    texts = [f"{count:,}" for count in counts.flat]
    return _matrix(performance.analysis, counts, texts, basis_caption(performance), canvas.theme)


def model_confusion_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    if (risk := model_risk_of(analysis)) is None:
        raise InputError(NO_MODEL_RISK)
    caption = (
        f"{analysis.fitted.family.title}: the chance of each decision within each class, if the "
        f"model is true. Method: {risk.method}."
    )
    few = len(analysis.loss.actions) <= 5
    chances = risk.confusion.ravel().tolist()
    exact = few and not risk.standard_error
    texts = [percent(each) if exact else f"{100 * each:.{int(few)}f}%" for each in chances]
    return _matrix(analysis, risk.confusion, texts, caption, canvas.theme)


def _matrix(
    analysis: Analysis, values: Floats | Integers, texts: list[str], caption: str, theme: Theme
) -> Scene:
    """The cell of a row and a column is centred on (column, −row)."""
    (height, width), totals = values.shape, values.sum(axis=1, keepdims=True)
    shares, cells = values / np.where(totals > 0, totals, 1), list(np.ndindex(values.shape))
    chart, count = Chart(theme), len(analysis.classes)
    sides = np.array([[c, c, -r, -r] for r, c in cells]) + 0.485 * np.array([-1, 1, -1, 1])
    empty = blend(theme.paper, theme.rule, 0.18)
    fills = (
        confusion_fill(r, c, float(shares[r, c]), count, theme) if shares[r, c] else empty
        for r, c in cells
    )
    chart.layers.append(Boxes(sides, tuple(fills)))
    if width <= _MOST_WRITTEN:
        chart.layers += [
            Text((c, -r), text, theme.ink if values[r, c] else theme.faint_ink)
            for (r, c), text in zip(cells, texts, strict=True)
        ]
    crowded = len("  ".join(analysis.loss.actions)) > 48
    room, stride = max(48 // width, 3) if crowded else 24, width // 27 + 1
    across = [(float(c), shortened(name, room)) for c, name in enumerate(analysis.loss.actions)]
    down = [
        (-float(r), shortened(name, 14)) for r, name in enumerate(analysis.true_classes[:height])
    ]
    return chart.scene(
        Axis("decided", (-0.52, width - 0.48), tuple(across[::stride])),
        Axis("true class", (0.48 - height, 0.52), tuple(down[::stride])),
        caption,
    )


def reject_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    performance, chart = performance_of(analysis), Chart(canvas.theme)
    curve, rejected = performance.reject_curve, performance.reject_rate
    wrong = performance.scores.error_rate / (1 - rejected) if rejected < 1 else 0.0
    chart.curve("riskiest rows rejected first", curve, _RIGHT)
    chart.rule([rejected, wrong])
    # The last few rows give a rate that is mostly noise.
    top = max(curve[curve[:, 0] <= 0.95, 1].max(), wrong, 0.001)
    hint = "" if analysis.loss.extra_actions else " Add an action to the loss to move along it."
    return chart.scene(
        unit_axis("reject rate"),
        Axis("error rate of the rows that are decided", padded([0, top])),
        basis_caption(performance) + hint,
    )


def calibration_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    performance, theme, chart = performance_of(analysis), canvas.theme, Chart(canvas.theme)
    bins, look = performance.reliability, positive_look(performance, theme)
    chart.guide("perfectly calibrated", [[0, 0], [1, 1]], theme.faint_ink)
    chart.curve("observed, in ten bins", bins[:, :2], look.colour, 1.4)
    for *point, rows in bins:
        chart.dots("", point, look.colour, size=round(6 + 14 * (rows / bins[:, 2].max()) ** 0.5))
    name = shortened(look.name, 24)
    return chart.scene(
        unit_axis(f"P({name} | x)"),
        unit_axis(f"share that is {name}"),
        f"{basis_caption(performance)} A larger dot stands for more rows."
        + " Rows are weighted to your priors." * performance.at_priors,
    )


def learning_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    curve, theme, chart = learning_curve(analysis), canvas.theme, Chart(canvas.theme)
    places, model = np.log(curve[:, 0]), model_risk_of(analysis)
    limits, shown = padded(places), [0.0, *curve[:, 1:].flat]
    if model and np.isfinite(model.value):
        shown.append(model.value)
        chart.guide("if the model is true", [[x, model.value] for x in limits], theme.probe)
    for name, risks, colour in (
        ("training", curve[:, 2], theme.faint_ink),
        ("held out", curve[:, 1], _RIGHT),
    ):
        _dotted(chart, name, np.column_stack([places, risks]), colour)
    ticks = tuple(
        (place, f"{size:,.0f}") for place, size in zip(places.tolist(), curve[:, 0], strict=True)
    )
    noun = "rows" if analysis.data.cases["training"].group_of is None else "groups"
    return chart.scene(
        Axis(f"{noun} fitted to", limits, ticks),
        Axis("risk", padded(shown)),
        f"{analysis.fitted.family.title}, fitted to parts of {plan_of(analysis, 'folds').title}."
        + _infinite(curve),
    )


def tuning_scene(
    standings: list[Standing], option: str, values: list[float], canvas: Canvas
) -> Scene:
    """`values` are all that will be tried, in rising order; each stands at its index."""
    chart, best, rows = Chart(canvas.theme), best_of(standings), {}
    for each in standings:
        if judged := each.performance:
            place = values.index(getattr(each.candidate.settings, option))
            rows[each] = [place, judged.risk, *(judged.interval or (np.inf, np.inf))]
    table = np.array(sorted(rows.values())).reshape(-1, 4)
    if len(finite := table[np.isfinite(table[:, 1])]):
        band = np.vstack([finite[:, [0, 2]], finite[::-1, [0, 3]]])
        chart.layers.append(Area(band, _RIGHT, 0.12))
    _dotted(chart, "held-out risk, with its 95% interval", table[:, :2], _RIGHT)
    caption = ""
    if best and best.performance:
        chart.rule(rows[best][:2], f"best: {short_number(values[int(rows[best][0])])}")
        caption = f"{basis_caption(best.performance)} The least of several risks is optimistic."
    ticks = tuple((float(place), short_number(value)) for place, value in enumerate(values))
    return chart.scene(
        Axis(OPTIONS[option].title.lower(), (-0.4, len(values) - 0.6), ticks),
        Axis("risk", padded(table[:, 1:])),
        caption + _infinite(table),
    )


def _dotted(chart: Chart, name: str, points: Floats, colour: Colour) -> None:
    if len(finite := points[np.isfinite(points[:, 1])]):
        chart.curve(name, finite, colour, 1.8)
        chart.dots("", finite, colour)


def _infinite(table: Floats) -> str:
    return " Infinite risks are left out." if np.isinf(table).any() else ""
