"""A project's choices as plain JSON values, and back with every value checked."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar

import msgspec
import numpy as np

from bdr_workbench.datasets import Roles
from bdr_workbench.errors import InputError
from bdr_workbench.model.by_hand import HandSet
from bdr_workbench.model.figure_style import FigureStyle
from bdr_workbench.model.priors import Priors
from bdr_workbench.model.problem import Problem
from bdr_workbench.model.project import ClassChoice, Project, Split, Structure
from bdr_workbench.model.source import Source
from bdr_workbench.model.validation import Validation
from bdr_workbench.model.view import Selection, View
from bdr_workbench.theory.loss import LossMatrix
from bdr_workbench.theory.settings import Settings

Value = TypeVar("Value")


@dataclass(frozen=True)
class WrittenLoss:
    classes: tuple[str, ...]
    cells: tuple[tuple[float | Literal["inf"], ...], ...]  # JSON has no infinity
    extra_actions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Choices:
    """A Project without its data."""

    roles: Roles | None = None
    classes: ClassChoice = field(default_factory=ClassChoice)
    settings: Settings = field(default_factory=Settings)
    priors: Priors = field(default_factory=Priors)
    loss: WrittenLoss | None = None
    judged: Split = "test"
    view: View = field(default_factory=View)
    structure: Structure = field(default_factory=Structure)
    problem: Problem | None = None
    by_hand: tuple[HandSet, ...] = ()
    colours: tuple[tuple[str, str], ...] = ()
    notes: str = ""
    validation: Validation = field(default_factory=Validation)
    figure_style: FigureStyle = field(default_factory=FigureStyle)

    @classmethod
    def of(cls, project: Project) -> "Choices":
        values = {each.name: getattr(project, each.name) for each in fields(cls)}
        if loss := project.loss:
            cells: Any = [[cell if cell < np.inf else "inf" for cell in row] for row in loss.cells]
            values["loss"] = WrittenLoss(loss.classes, cells, loss.extra_actions)
        return cls(**values)

    def applied_to(self, source: Source, roles: Roles) -> Project:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        if loss := self.loss:
            cells = [list(map(float, row)) for row in loss.cells]
            values["loss"] = LossMatrix.of(cells, loss.classes, loss.extra_actions)
        return Project(source, **{**values, "roles": self.roles or roles})


def to_plain(value: object) -> Any:
    return msgspec.to_builtins(value, enc_hook=_selection_to_plain, order="deterministic")


def from_plain(plain: object, kind: type[Value]) -> Value:
    try:
        return msgspec.convert(plain, kind, dec_hook=_selection_from_plain)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from None


def _selection_to_plain(selection: Selection) -> list[int]:
    return list(selection.table_rows.tolist())


def _selection_from_plain(kind: type, rows: object) -> Selection | None:
    if rows is None:
        return None
    return Selection(np.unique(np.array(msgspec.convert(rows, list[int]), dtype=np.intp)))
