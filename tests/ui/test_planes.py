"""For every family and kind of plane, the colour at a point is the model's decision there."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from bdr_workbench import BayesClassifier
from bdr_workbench.scenes.parts import tints
from bdr_workbench.theory.families import FAMILIES

LOSS = [[0, 1.3, 2.1], [3.7, 0, 1], [1.1, 1.9, 0]]


@pytest.fixture
def counts_file(write):
    """Small counts, which every family can describe, and a column of categories."""
    generator = np.random.default_rng(3)
    labels = np.arange(240) % 3
    rates = np.array([[1.5, 2, 3], [5, 2.5, 2], [3, 6, 4]])[labels]
    rows = np.column_stack(
        [generator.poisson(rates).clip(max=9), generator.random(240) < 0.3 + 0.2 * labels]
    )
    lines = [
        f"{a},{b},{c},{['no', 'yes'][d]},{'ABC'[j]}"
        for (a, b, c, d), j in zip(rows, labels, strict=True)
    ]
    return write("\n".join(["a,b,c,flag,class", *lines]))


def drawn_decisions(user):
    """Points on the plane where the picture is a plain tint all round, with that tint's action."""
    plot, pixels = user["regionsPlot"], user.pixels("regionsPlot")
    colours = [int(tint[1:], 16) for tint in tints(user.analysis, user.window.theme)]
    plain = np.isin(pixels, colours)
    for axis in (0, 1):
        plain &= (pixels == np.roll(pixels, 1, axis)) & (pixels == np.roll(pixels, -1, axis))
    ys, xs = (each[::53] for each in np.nonzero(plain))
    assert len(xs) > 1000
    points = np.array(
        [plot.to_data(QPointF(x + 0.5, y + 0.5)) for x, y in zip(xs, ys, strict=True)]
    )
    return points, np.array([colours.index(colour) for colour in pixels[ys, xs]])


@pytest.mark.parametrize("model", FAMILIES)
def test_the_colour_at_a_point_is_the_decision_there(start, counts_file, model):
    user = start(counts_file)
    controller = user.controller
    controller.loss.paste(0, 0, "\n".join("\t".join(map(str, row)) for row in LOSS))
    for layer in ("points", "errors", "shapes"):
        controller.view.set_layer(layer, False)
    user.choose("modelChoice", model)
    density, rule = user.analysis.fitted.density, BayesClassifier.of(user.analysis)
    for kind, up in (
        ("alone", "b"),
        ("alone", "flag"),
        ("slice", "flag"),
        ("slice", "b"),
        ("fisher", None),
        ("principal", None),
    ):
        if up:
            user.choose("xChoice", "a")
            user.choose("yChoice", up)
        user.choose("planeChoice", kind)
        points, drawn = drawn_decisions(user)
        plane = user.analysis.plane
        lifted = np.array([plane.chart.projection.moved_to(plane.anchor, at) for at in points])
        for column, values in enumerate(lifted.T):
            known = ~np.isnan(values)
            values[known] = density.nearest_level(column, values[known])
        cells = lifted.astype(object)
        cells[:, 3] = [
            np.nan if np.isnan(code) else ("no", "yes")[int(code)] for code in lifted[:, 3]
        ]
        wrong = rule.predict(cells) != np.array(list("ABC"))[drawn]
        assert not wrong.any(), (kind, up, points[wrong][:3])
