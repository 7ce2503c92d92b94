"""The textbook's formulas for two classes, drawn: w and x₀, the sigmoid, and T against λ₁."""

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import short_number
from bdr_workbench.model.view import Window
from bdr_workbench.phrases import counted, shortened
from bdr_workbench.scenes import parts
from bdr_workbench.scenes.scene import (
    Area,
    Axis,
    Canvas,
    Key,
    Layer,
    Line,
    Markers,
    Overlay,
    Scene,
    Text,
)
from bdr_workbench.scenes.style import Theme
from bdr_workbench.scenes.trace import Trace, curve
from bdr_workbench.theory.closed_forms import (
    alphas,
    exponential_threshold,
    hyperplane,
    log_ratio_threshold,
    sigmoid,
    squared_distances,
)
from bdr_workbench.theory.families.exponential import Exponentials
from bdr_workbench.theory.normal import Gaussians

_MOST_STRETCH = 5  # axes whose scales differ by more are not in comparable units


def gaussian_pair(analysis: Analysis) -> tuple[Floats, Floats] | None:
    """The means and covariances, where the plotted rule is that of two Gaussians."""
    density = analysis.plane.density
    if not isinstance(density, Gaussians) or len(analysis.classes) != 2:
        return None
    means, covariances = zip(*map(density.ellipsoid, (0, 1)), strict=True)
    return np.array(means), np.array(covariances)


def has_hyperplane(analysis: Analysis) -> bool:
    pair = gaussian_pair(analysis)
    return pair is not None and len(analysis.plane.axes) == 2 and np.array_equal(*pair[1])


def drawn_window(analysis: Analysis, canvas: Canvas) -> Window:
    """With w on show it is widened to one scale both ways, so that a right angle looks like one."""
    window = analysis.window
    scales = np.diff([window.x, window.y])[:, 0] / (canvas.width, canvas.height)
    if (
        "hyperplane" in analysis.view.hidden
        or not has_hyperplane(analysis)
        or scales.max() > _MOST_STRETCH * scales.min()
    ):
        return window
    halves = (scales.max() * np.array([canvas.width, canvas.height]) / 2).tolist()
    x, y = (
        (sum(ends) / 2 - half, sum(ends) / 2 + half)
        for ends, half in zip((window.x, window.y), halves, strict=True)
    )
    return Window(x, y)


def hyperplane_overlay(analysis: Analysis, window: Window, theme: Theme) -> Overlay:
    pair = gaussian_pair(analysis)
    if "hyperplane" in analysis.view.hidden or pair is None or not has_hyperplane(analysis):
        return Overlay()
    found = hyperplane(pair[0], pair[1][0], analysis.priors, analysis.loss.values)
    if found is None:
        return Overlay(caption="Under these priors and this loss there is no one hyperplane.")
    (w, x0), spans = found, np.diff([window.x, window.y])[:, 0]
    step = w / np.linalg.norm(w / spans)  # as long as the window
    aside = 0.035 * spans * [1, -1] * (step / spans)[::-1]
    layers: list[Layer] = [
        Line(np.array([x0, x0 + 0.1 * step]), theme.ink, 2.0, arrow=True),
        Markers(x0[None], "circle", 9, theme.ink, theme.paper, 1.2),
        Text(_point(x0 + 0.1 * step + aside), "w", theme.ink),
        Text(_point(x0 - 0.022 * step), "x₀", theme.ink),
    ]
    numbers = (", ".join(short_number(value, 4) for value in each) for each in (w, x0))
    return Overlay(
        layers, caption="w = ({}), drawn as a direction from x₀ = ({}).".format(*numbers)
    )


def sigmoid_overlay(analysis: Analysis, along: Trace, theme: Theme) -> Overlay:
    """The logistic curve of the first class's posterior, which is exact for one covariance."""
    pair = gaussian_pair(analysis)
    if "sigmoid" in analysis.view.hidden or pair is None or not analysis.priors.all():
        return Overlay()
    pooled = np.array([pair[1].mean(axis=0)] * 2)
    points = along.origin + along.positions[:, None] * along.direction
    values = sigmoid(squared_distances(points, pair[0], pooled), alphas(pooled, analysis.priors))
    exact = np.array_equal(*pair[1])
    name = "sigmoid 1 / (1 + exp z)" if exact else "sigmoid for the average covariance"
    line = Line(curve(along.positions, values, 1.0), theme.ink, 1.4, dashed=True)
    return Overlay([line], [Key(name, line=theme.ink, dashed=True)])


def threshold_objection(analysis: Analysis) -> str | None:
    rule = analysis.plane.rule
    if not isinstance(rule, Exponentials) or rule.rates.shape != (2, 1):
        return "It is for two exponential classes of one feature."
    if log_ratio_threshold(analysis.priors, analysis.loss.values) is None:
        return "It needs two actions, and each error to cost more than the right answer."
    return None


def threshold_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    """Which mean gaps decide each class, for every rate that the second class could have."""
    rule, theme, n = analysis.plane.rule, canvas.theme, analysis.cases.size
    assert isinstance(rule, Exponentials)
    first, second = rule.rates[:, 0].tolist()
    right, top = 2.5 * max(first, second), 2.5 / min(first, second)
    tints = parts.tints(analysis, theme)

    def thresholds(rates: Floats) -> Floats:
        found = exponential_threshold(first, rates, n, analysis.priors, analysis.loss.values)
        assert found is not None
        return found.mean

    layers: list[Layer] = []
    for start, end, above in (
        (1e-4 * first, first * (1 - 1e-6), 1),
        (first * (1 + 1e-6), right, 0),
    ):
        rates = np.linspace(start, end, 400)
        points = np.column_stack([rates, thresholds(rates).clip(-top, 2 * top)])
        for action, edge in ((above, 2 * top), (1 - above, -top)):
            layers.append(Area(np.vstack([points, [[end, edge], [start, edge]]]), tints[action]))
        layers.append(Line(points, theme.ink, 2.0))
    layers += [
        parts.upright(first, (0, top), theme.faint_ink, 1.0, dashed=True),
        Text((first, 0.96 * top), "λ₁ = λ₀", theme.faint_ink, "left"),
    ]
    now = float(thresholds(np.array([second]))[0])
    if np.isfinite(now):
        layers.append(
            Markers(np.array([[second, now]]), "circle", 11, theme.probe, theme.paper, 1.5)
        )
    names = [shortened(name, 30) for name in analysis.classes]
    keys = [Key(f"decide {name}", tint) for name, tint in zip(names, tints, strict=True)]
    present = f"now: λ₁ = {short_number(second)}, T = {short_number(now, 4)}"
    return Scene(
        Axis(f"rate λ₁ of {names[1]}", (0.0, right)),
        Axis("mean gap", (0.0, top)),
        tuple(layers),
        (
            *keys,
            Key("threshold T", line=theme.ink),
            Key(present, symbol="circle", fill=theme.probe),
        ),
        f"The threshold T on the mean of {counted(n, 'gap')} as λ₁ changes, with λ₀ = "
        f"{short_number(first)} for {names[0]}. Where T is below 0, no gaps change the decision.",
        theme,
    )


def _point(place: Floats) -> tuple[float, float]:
    return float(place[0]), float(place[1])
