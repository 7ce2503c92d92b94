"""Choosing the class model, its parameters, the priors, and the classes with their names."""

from dataclasses import replace
from typing import Any

from bdr_workbench.controller.state import State
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.by_hand import Parameter
from bdr_workbench.model.numbers import parse_number
from bdr_workbench.model.priors import PriorMode, Priors
from bdr_workbench.model.renaming import with_class_renamed
from bdr_workbench.model.shaping import Shaper, is_shapeable
from bdr_workbench.theory.settings import OPTIONS


class ClassEdits:
    def __init__(self, state: State) -> None:
        self._state = state

    def set_model(self, name: str) -> None:
        project = self._state.project
        if project.problem:
            self._state.edit("model", replace(project, problem=project.problem.with_model(name)))
        else:
            self._set_settings("model", model=name)

    def set_option(self, name: str, value: object) -> None:
        """Change one of the model's settings. A number may be typed text; none means automatic."""
        option = OPTIONS[name]
        if isinstance(value, str) and not option.choices:
            number = parse_number(value) if value.strip() else None
            value = int(number) if number and option.kind is int and number.is_integer() else number
        self._set_settings(option.title.lower(), **{name: value})

    def set_prior_mode(self, mode: PriorMode) -> None:
        analysis = self._state.current()
        priors = Priors(mode)
        if mode == "custom":
            priors = analysis.project.priors.with_values(analysis.classes, analysis.priors)
        self._state.edit("priors", replace(self._state.project, priors=priors))

    def set_prior(self, name: str, value: float, gesture: object = None) -> None:
        """Dragging (a gesture) moves all other priors; typing spares those that were typed."""
        analysis = self._state.current()
        priors = analysis.project.priors.with_value(
            analysis.classes, analysis.data.natural_priors, name, value, typed=gesture is None
        )
        self._state.edit("prior", replace(self._state.project, priors=priors), gesture)

    def type_prior(self, name: str, text: str) -> None:
        self.set_prior(name, parse_number(text))

    def use(self, name: str, used: bool) -> None:
        project = self._state.project
        off = project.classes.off - {name} if used else project.classes.off | {name}
        self._state.edit("classes", replace(project, classes=replace(project.classes, off=off)))

    def move(self, name: str, place: int) -> None:
        project = self._state.project
        before = self._state.analysis.data.listed_classes
        order = [other for other in project.classes.order or before if other != name]
        order.insert(max(place, 0), name)
        if tuple(order) != (project.classes.order or before):
            classes = replace(project.classes, order=tuple(order))
            self._state.edit("class order", replace(project, classes=classes))

    def rename(self, old: str, new: str) -> None:
        self._state.edit(
            "rename class", with_class_renamed(self._state.current(), old, new.strip())
        )

    def set_colour(self, name: str, colour: str | None) -> None:
        """None gives the class its usual colour back."""
        project = self._state.project
        others = [each for each in project.colours if each[0] != name]
        colours = (*others, (name, colour)) if colour else tuple(others)
        self._state.edit("colour", replace(project, colours=colours))

    def type_parameter(self, name: str, table: int, row: int, column: int, text: str) -> None:
        analysis, value = self._state.current(), parse_number(text)
        if is_shapeable(analysis) and table < Shaper(analysis, name).table_count:
            project = Shaper(self._settled(), name).typed(table, row, column, value)
        elif problem := analysis.project.problem:
            changed = problem.with_value(name, table, row, column, value)
            project = replace(self._state.project, problem=changed)
        else:
            raise InputError("Of estimated parameters, only a Gaussian's can be set by hand.")
        self._state.edit("parameter", project)

    def restore_estimate(self, name: str, parameter: Parameter) -> None:
        self._state.edit("back to the estimate", Shaper(self._settled(), name).estimated(parameter))

    def _settled(self) -> Analysis:
        if self._state.fit_pending:
            raise InputError("The classes are still being estimated. Wait a moment, or cancel.")
        return self._state.analysis

    def _set_settings(self, name: str, **changes: Any) -> None:
        project = self._state.project
        settings = replace(project.settings, **changes)
        self._state.edit(name, replace(project, settings=settings))
