"""Data that is painted on a canvas of two features."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.datasets import Column, Feature, Roles
from bdr_workbench.datasets.limits import MAX_CLASSES
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.declared import declared_table
from bdr_workbench.model.project import Project, Structure
from bdr_workbench.model.source import Source
from bdr_workbench.model.view import Point, View
from bdr_workbench.theory.families import FAMILIES

MOST_PAINTED = 20_000


@dataclass(frozen=True, eq=False)
class Painting:
    title: str
    features: tuple[str, ...]
    label: str
    classes: tuple[str, ...]
    points: Floats
    labels: Integers

    @classmethod
    def blank(cls, title: str = "Canvas", class_count: int = 2) -> "Painting":
        classes = tuple(map(_class_name, range(class_count)))
        return cls(title, ("x1", "x2"), "class", classes, np.empty((0, 2)), np.empty(0, np.intp))

    @classmethod
    def of(cls, project: Project) -> "Painting":
        table, roles = project.source.table, project.roles
        label = table.column(roles.label)
        points = np.column_stack([table.column(name).values for name in roles.features])
        classes, labels = label.levels or (), label.values.astype(np.intp)
        return cls(table.name, roles.features, roles.label, classes, points, labels)

    @property
    def source(self) -> Source:
        if len(self.labels) > MOST_PAINTED:
            raise InputError(f"A canvas holds up to {MOST_PAINTED:,} points.")
        label = Column(self.label, self.labels.astype(float), self.classes, is_label=True)
        features = list(map(Feature, self.features))
        return Source(declared_table(self.title, features, self.points, label), painted=True)

    @property
    def roles(self) -> Roles:
        return Roles(self.label, self.features, (self.label,))

    def equals(self, other: "Painting") -> bool:
        return np.array_equal(self.labels, other.labels) and np.array_equal(
            self.points, other.points
        )

    def within(self, centre: Floats | Point, reach: Point) -> Booleans:
        return np.asarray(np.square((self.points - centre) / reach).sum(axis=1) <= 1)

    def with_points(self, points: Floats, label: int, reach: Point) -> "Painting":
        points = np.vstack([self.points, rounded(points, reach)])
        labels = np.append(self.labels, np.full(len(points) - len(self.labels), label))
        return replace(self, points=points, labels=labels)

    def sprayed(self, centre: Floats, reach: Point, label: int, count: int) -> "Painting":
        """Seeded by the number of points, so that the same strokes give the same picture."""
        scatter = np.random.default_rng(len(self.labels)).normal(scale=0.5, size=(count, 2))
        return self.with_points(centre + scatter * reach, label, reach)

    def without(self, chosen: Booleans) -> "Painting":
        return replace(self, points=self.points[~chosen], labels=self.labels[~chosen])

    def relabelled(self, chosen: Booleans, label: int) -> "Painting":
        return replace(self, labels=np.where(chosen, label, self.labels))

    def shifted(self, chosen: Booleans, shift: Floats, reach: Point) -> "Painting":
        points = self.points.copy()
        points[chosen] = rounded(points[chosen] + shift, reach)
        return replace(self, points=points)


def rounded(points: Floats, reach: Point) -> Floats:
    """To a hundredth of the brush or finer, which spares tables and files a dozen idle digits."""
    digits = [2 - math.floor(math.log10(size)) for size in reach]
    return np.column_stack([axis.round(n) for axis, n in zip(points.T, digits, strict=True)])


def painting_objection(analysis: Analysis) -> str | None:
    plane = analysis.plane
    if len(plane.axes) < 2 or plane.kind != "alone" or any(f.categories for f in plane.features):
        return "Painting needs the rule for two numeric features alone. Plot two, or start afresh."
    if not analysis.data.is_painted and len(analysis.data.whole.training) > MOST_PAINTED:
        return f"A canvas holds up to {MOST_PAINTED:,} points, and this data has more."
    return None


def paintable(analysis: Analysis) -> Project:
    """The project if it is painted; otherwise a copy of its training rows on the plotted pair."""
    if objection := painting_objection(analysis):
        raise InputError(objection)
    project, whole = analysis.project, analysis.data.whole
    if project.source.painted:
        return project
    points = whole.training.values[:, analysis.plane.columns]
    kept = ~np.isnan(points).any(axis=1)
    title = f"{Path(whole.name).stem} (painted)"
    painting = Painting(
        title,
        analysis.view.axes,
        whole.label,
        whole.class_names,
        points[kept],
        whole.training.labels[kept],
    )
    # A brush makes values between those that a discrete family knows.
    model = None if analysis.fitted.family.discrete else analysis.fitted.family.name
    return replace(
        project.looking(replace(project.view.gaze, probed_row=None, selection=None)),
        source=painting.source,
        roles=painting.roles,
        classes=replace(project.classes, names=()),
        settings=replace(project.settings, model=model),
        structure=Structure(),
        problem=None,
        validation=replace(project.validation, fold_by=None),
    )


def fresh_canvas(painting: Painting, before: Project) -> Project:
    """It keeps the model where that suits any points, so that shapes can be tried in turn."""
    project = Project(
        painting.source, painting.roles, notes=before.notes, figure_style=before.figure_style
    )
    family = FAMILIES.get(before.settings.model or "")
    if family and not (family.discrete or family.non_negative):
        project = replace(project, settings=before.settings)
    return replace(project, view=View(hidden=before.view.hidden))


def with_new_class(analysis: Analysis) -> tuple[Project, str]:
    project, loss = paintable(analysis), analysis.whole_loss
    painting = Painting.of(project)
    if len(painting.classes) == MAX_CLASSES:
        raise InputError(f"There can be at most {MAX_CLASSES} classes.")
    taken = {*painting.classes, *loss.actions}
    name = next(n for n in map(_class_name, range(2 * len(taken))) if n not in taken)
    source = replace(painting, classes=(*painting.classes, name)).source
    order = project.classes.order
    classes = replace(project.classes, order=(*order, name) if order else ())
    wider = project.loss and loss.with_class(name)
    return replace(project.with_source(source), classes=classes, loss=wider), name


def _class_name(index: int) -> str:
    turn, letter = divmod(index, 26)
    return chr(ord("A") + letter) + (str(turn + 1) if turn else "")
