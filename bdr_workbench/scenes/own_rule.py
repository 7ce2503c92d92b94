"""The user's own thresholds on one feature: their error areas, and the risk that they add."""

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.marks import OwnRule, expected_loss
from bdr_workbench.model.numbers import short_number
from bdr_workbench.model.view import Range
from bdr_workbench.scenes import parts
from bdr_workbench.scenes.scene import Area, Key, Layer, Markers, Overlay
from bdr_workbench.scenes.style import Theme, blend
from bdr_workbench.scenes.trace import trace_of
from bdr_workbench.theory.model_risk import RiskModel, interval_masses

_OPACITY = 0.45
_COLOUR = "#8257e6"  # apart from the probe and the Bayes thresholds, in both themes


def own_rule_of(analysis: Analysis) -> OwnRule | None:
    """The project's, while it is for the plotted feature and the present actions."""
    own, plane = analysis.view.own_rule, analysis.plane
    applies = own and plane.kind == "alone" and plane.axes == (own.feature,)
    return own if own and applies and set(own.actions) <= set(analysis.loss.actions) else None


def copy_of_bayes_rule(analysis: Analysis) -> OwnRule:
    """Its thresholds in view. Where it has none, one in the middle with a rival beyond it."""
    edges, decisions = trace_of(analysis).intervals(analysis)
    thresholds, actions = edges[1:-1].tolist(), decisions.tolist()
    if not thresholds:
        logs, winner = trace_of(analysis).log_density, actions[0]
        leads = (
            np.delete(logs, winner, axis=0).max(axis=0) if winner < len(logs) else logs.max(axis=0)
        )
        place = int((leads.clip(-1e30) - logs[min(winner, len(logs) - 1)].clip(-1e30)).argmax())
        rival = next(int(j) for j in np.argsort(-logs[:, place]) if j != winner)
        thresholds = [float(edges.mean())]
        actions = [winner, rival] if 2 * place >= logs.shape[1] else [rival, winner]
    names = tuple(analysis.loss.actions[action] for action in actions)
    return OwnRule(analysis.plane.axes[0], tuple(thresholds), names)


def own_and_bayes_risk(analysis: Analysis, own: OwnRule) -> tuple[float, float, str]:
    """Both risks, and what they were measured on."""
    plane, priors, loss = analysis.plane, analysis.priors, analysis.loss.values
    count, edges = len(priors), np.array(own.thresholds)
    actions = np.array([analysis.loss.actions.index(name) for name in own.actions])
    if plane.density.normalised:
        model = plane.memo.get("risk", (), lambda: RiskModel(plane.density, 1, count))
        bayes = plane.memo.get("bayes", analysis.verdict_inputs, lambda: model.risk(priors, loss))
        assert bayes is not None
        masses = interval_masses(plane.density, count, edges)
        return expected_loss(masses, priors, loss[:, actions]), bayes.value, "By the model"
    placed = plane.chart.placed
    mine = actions[np.searchsorted(edges, plane.chart.coordinates[placed, 0])]
    theirs = analysis.decide(plane.log_density[:, placed])
    members = plane.rows.labels[placed] == np.arange(count)[:, None]
    shares = members / np.maximum(members.sum(axis=1, keepdims=True), 1)
    first, second = (expected_loss(shares, priors, loss[:, each]) for each in (mine, theirs))
    return first, second, f"On the {analysis.case_noun}s"


def own_rule_overlay(analysis: Analysis, weighted: Floats, heights: Range, theme: Theme) -> Overlay:
    """`weighted` is what the plot draws for each class."""
    own, along = own_rule_of(analysis), trace_of(analysis)
    if own is None:
        return Overlay()
    xs, layers = along.positions, list[Layer]()
    edges = np.clip([-np.inf, *own.thresholds, np.inf], xs[0], xs[-1])
    looks = parts.looks(analysis, analysis.classes, theme)
    for start, end, action in zip(
        edges, edges[1:], () if along.cells else own.actions, strict=False
    ):
        inner = np.concatenate([[start], xs[(xs > start) & (xs < end)][::2], [end]])
        for values, look in zip(weighted, looks, strict=True):
            if look.name != action and action in analysis.classes:
                outline = np.column_stack([inner, np.interp(inner, xs, values)])
                layers.append(
                    Area(np.vstack([outline, [[end, 0], [start, 0]]]), look.colour, _OPACITY)
                )
    colour = _COLOUR
    layers += [parts.upright(x, heights, colour, 2.5) for x in own.thresholds]
    knobs = np.array([[x, 0.6 * heights[1]] for x in own.thresholds]).reshape(-1, 2)
    layers.append(Markers(knobs, "circle", 13, theme.paper, colour, 2.5))
    mine, bayes, basis = own_and_bayes_risk(analysis, own)
    added = mine - bayes if abs(mine - bayes) > 1e-9 * abs(bayes) else 0.0
    comparison = f"{short_number(abs(added))} {'below' if added < 0 else 'above'}"
    if np.isinf(mine) or np.isinf(bayes):
        comparison = "beside"
    keys = [
        Key("your thresholds", line=colour),
        Key("their errors", blend(theme.paper, theme.faint_ink, _OPACITY)),
    ]
    caption = (
        f"{basis}, your rule's risk is {short_number(mine, 4)}: {comparison} the Bayes rule's "
        f"{short_number(bayes, 4)}."
    )
    return Overlay(layers, keys[: 1 if along.cells else 2], caption)
