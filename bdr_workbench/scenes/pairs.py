"""A matrix of small region plots, with each feature's densities on the diagonal."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.caching import Memo
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.chart import spread_in_cells
from bdr_workbench.model.framing import padded_range
from bdr_workbench.model.pairs import ranking_of
from bdr_workbench.model.plane import pixel_grid
from bdr_workbench.model.view import Point, Range, Window
from bdr_workbench.phrases import counted, shortened
from bdr_workbench.progress import checkpoint
from bdr_workbench.scenes import parts
from bdr_workbench.scenes.belief import is_bare
from bdr_workbench.scenes.captions import model_title, sentences
from bdr_workbench.scenes.region_map import RegionMap
from bdr_workbench.scenes.scene import (
    CHARACTER_WIDTH,
    Boxes,
    Canvas,
    Inset,
    Layer,
    Scene,
    Steady,
    Text,
    bands,
    diagram,
)
from bdr_workbench.scenes.style import blend
from bdr_workbench.scenes.trace import Trace, trace, weighted_densities
from bdr_workbench.theory.grid import DensityGrid
from bdr_workbench.theory.separation import balanced_rows

_MOST_ROWS = 400
_MARGIN, _GAP = 24, 5  # pixels


@dataclass(frozen=True, eq=False)
class Matrix:
    """All of the picture that no loss or prior changes."""

    features: list[int]
    limits: list[Range]
    places: list[list[Window]]  # by row and column
    points: Floats
    labels: Integers
    traces: list[Trace]
    grids: dict[tuple[int, int], DensityGrid]  # below the diagonal
    memo: Memo

    def features_at(self, point: Point) -> list[int]:
        """The one or two features of the plot at a place in the scene, if there is one."""
        for row, line in zip(self.features, self.places, strict=True):
            for column, place in zip(self.features, line, strict=True):
                if place.x[0] <= point[0] <= place.x[1] and place.y[0] <= point[1] <= place.y[1]:
                    return sorted({row, column})
        return []


def pairs_objection(analysis: Analysis) -> str | None:
    return "Only a posterior is given, so there are no features." if is_bare(analysis) else None


def matrix_inputs(analysis: Analysis, canvas: Canvas) -> tuple[object, ...]:
    return (
        analysis.split,
        analysis.view.pair_features,
        canvas.width,
        canvas.height,
        canvas.pixel_ratio,
    )


def matrix_of(analysis: Analysis, canvas: Canvas) -> Matrix:
    inputs = matrix_inputs(analysis, canvas)
    return analysis.fitted.memo.get("pairs", inputs, lambda: _matrix(analysis, canvas))


def _matrix(analysis: Analysis, canvas: Canvas) -> Matrix:
    data, density, ratio = analysis.data, analysis.fitted.density, canvas.pixel_ratio
    features, rows = ranking_of(data).best(analysis.view.pair_features), analysis.cases.members
    described = [analysis.dataset.features[index] for index in features]
    singles = [density.marginal([index]) for index in features]
    ends = np.nan_to_num(data.limits[features], posinf=0, neginf=0)
    limits = list(map(padded_range, described, ends, singles))
    count = len(features)
    width, height = (
        (max(side / ratio, 100) - _MARGIN) // count for side in (canvas.width, canvas.height)
    )
    places = [
        [
            Window(
                (_MARGIN + c * width, _MARGIN + (c + 1) * width - _GAP),
                (_MARGIN + r * height, _MARGIN + (r + 1) * height - _GAP),
            )
            for c in range(count)
        ]
        for r in reversed(range(count))
    ]
    size, grids = (round((width - _GAP) * ratio), round((height - _GAP) * ratio)), {}
    for row in range(count):
        for column in range(row):
            checkpoint.get()()
            marginal = density.marginal([features[column], features[row]])
            discrete = any(described[each].categories for each in (row, column))
            window = Window(limits[column], limits[row])
            grids[row, column] = pixel_grid(marginal, len(data.classes), discrete, window, size)
    traces = [
        trace(one, (0.0,), (1.0,), span, 200) for one, span in zip(singles, limits, strict=True)
    ]
    chosen = balanced_rows(rows.labels, _MOST_ROWS)
    points = rows.values[chosen[:, None], features]
    return Matrix(features, limits, places, points, rows.labels[chosen], traces, grids, Memo())


def pairs_scene(analysis: Analysis, canvas: Canvas) -> Scene:
    matrix, theme, scores = (
        matrix_of(analysis, canvas),
        canvas.theme,
        ranking_of(analysis.data).pairs,
    )
    tints, looks = parts.tints(analysis, theme), parts.looks(analysis, analysis.true_classes, theme)
    described = [analysis.dataset.features[index] for index in matrix.features]
    ink = blend(theme.ink, theme.paper, 0.35)

    def points(row: int, column: int) -> Steady:
        pair, labels = [described[column], described[row]], matrix.labels
        places = spread_in_cells(matrix.points[:, [column, row]], pair, np.arange(len(labels)))
        size = 5.5 if len(described) <= 4 else 4.0
        return Steady(tuple(parts.class_points(places, labels, looks, theme, size)))

    layers: list[Layer] = []
    for (row, column), grid in matrix.grids.items():
        regions = RegionMap(grid, analysis.priors, analysis.loss.values, tints, ink)
        rows = matrix.memo.get(f"{row} {column}", (looks, theme), partial(points, row, column))
        window = Window(matrix.limits[column], matrix.limits[row])
        layers.append(Inset(matrix.places[row][column], window, (regions, rows)))
        score = scores[matrix.features[column], matrix.features[row]]
        if not np.isnan(score):
            mirror, chance = matrix.places[column][row], 1 / len(analysis.classes)
            strength = max(score - chance, 0) / (1 - chance)
            fill = blend(theme.paper, theme.faint_ink, round(0.03 + 0.2 * strength**3, 2))
            layers.append(Boxes(np.array([[*mirror.x, *mirror.y]]), (fill,)))
            layers.append(Text((sum(mirror.x) / 2, sum(mirror.y) / 2), f"{score:.2f}", theme.ink))
    for index, (along, feature) in enumerate(zip(matrix.traces, described, strict=True)):
        place, weighted = matrix.places[index][index], weighted_densities(analysis, along)[0]
        top, (edges, decisions) = (
            1.12 * float(weighted.max()) or 1.0,
            along.intervals(analysis, rough=True),
        )
        plot = (
            bands(edges, [tints[a] for a in decisions], (0, top)),
            *along.layers(weighted, looks, (0, top)),
        )
        layers.append(Inset(place, Window(matrix.limits[index], (0, top)), plot))
        for (low, high), upright in ((place.x, False), (place.y, True)):
            name = shortened(feature.name, max(int((high - low) / CHARACTER_WIDTH), 3))
            at = (_MARGIN / 2, (low + high) / 2) if upright else ((low + high) / 2, _MARGIN / 2)
            layers.append(Text(at, name, theme.ink, upright=upright))
    total, members = len(analysis.dataset.features), len(analysis.cases.members)
    caption = sentences(
        f"{model_title(analysis)}: the rule for each pair alone, and for each single feature.",
        "Each is for a single observation." * (analysis.cases.size > 1),
        f"These are the best {len(described)} of {total:,} features." * (len(described) < total),
        "Numbers score the pairs: 1 is perfect." * bool(members and matrix.grids),
        f"Points: a sample of {len(matrix.labels)} of {counted(members, 'row')}."
        * (len(matrix.labels) < members),
    )
    content = Window(
        *((0, max(side / canvas.pixel_ratio, 100)) for side in (canvas.width, canvas.height))
    )
    return diagram(content, layers, parts.class_keys(analysis, theme), caption, canvas)
