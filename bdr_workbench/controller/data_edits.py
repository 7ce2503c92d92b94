"""Choosing the label, the features and the rows to judge on."""

from collections.abc import Iterable
from dataclasses import replace

from bdr_workbench.controller.state import State
from bdr_workbench.datasets import Roles, choose_roles
from bdr_workbench.model.pairs import ranking_of
from bdr_workbench.model.project import Split, Structure


class DataEdits:
    def __init__(self, state: State) -> None:
        self._state = state

    def set_label(self, name: str) -> None:
        """Going back to a label brings back its features, model, priors and loss."""
        project = self._state.project
        changed = project.with_roles(project.roles.with_label(project.source.table, name))
        past = (step.project for step in reversed(self._state.history.past))
        if changed.roles.label != project.roles.label:
            changed = next(filter(None, map(changed.resuming, past)), changed)
        self._state.edit("label", changed)

    def set_features(self, names: Iterable[str]) -> None:
        """The features keep the table's order, whatever order they were ticked in."""
        project, chosen = self._state.project, set(names)
        table = project.source.table
        ordered = [column.name for column in table.columns if column.name in chosen]
        self._set_roles("features", project.roles.with_features(table, ordered))

    def use_features(self, names: Iterable[str], used: bool) -> None:
        features = set(self._state.project.roles.features)
        self.set_features(features.union(names) if used else features.difference(names))

    def use_all_features(self) -> None:
        """All but the columns that are set aside, such as IDs."""
        project = self._state.project
        guessed = choose_roles(project.source.table, label=project.roles.label)
        self.use_features(guessed.features, True)

    def keep_best(self, count: int) -> None:
        data = self._state.analysis.data
        self.set_features(data.sample.features[index] for index in ranking_of(data).best(count))

    def set_kind(self, names: Iterable[str], kind: str) -> None:
        roles, table = self._state.project.roles, self._state.project.source.table
        for name in names:
            roles = roles.with_kind(table, name, kind)
        self._set_roles("kind of column", roles)

    def set_order(self, order: int) -> None:
        """Predict the label from this many of its own past states."""
        self._set_structure("sequence", Structure(order=order))

    def set_group(self, column: str) -> None:
        self._set_structure("groups", Structure(group=column))

    def set_observations(self, count: int) -> None:
        self._set_structure("observations per decision", Structure(observations=count))

    def judge_on(self, split: Split) -> None:
        self._state.edit("rows judged", replace(self._state.project, judged=split))

    def _set_structure(self, name: str, structure: Structure) -> None:
        self._state.edit(name, self._state.project.with_structure(structure))

    def _set_roles(self, name: str, roles: Roles) -> None:
        self._state.edit(name, self._state.project.with_roles(roles))
