"""An import under review: every guess about the files is open to change."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from bdr_workbench.controller.worker import Post, Worker
from bdr_workbench.datasets import (
    Choice,
    Imported,
    ImportFailed,
    Layout,
    Preview,
    Roles,
    Table,
    choose_roles,
)
from bdr_workbench.errors import InputError
from bdr_workbench.model.data import Data
from bdr_workbench.model.project import Project
from bdr_workbench.model.source import Origin
from bdr_workbench.phrases import counted, listed
from bdr_workbench.progress import Progress

_WAYS_TO_READ = ("separator", "decimal", "header_row", "sheet", "missing", "merge_spellings")


class Review:
    def __init__(
        self,
        origin: Origin,
        post: Post | None,
        outcome: Imported | ImportFailed | None = None,
        roles: Roles | None = None,
    ) -> None:
        self.on_change: list[Callable[[], None]] = []
        self.origin = origin
        self.reader = Worker(post, self._announce)
        self.layout = origin.overrides
        self.choices: tuple[Choice, ...] = ()
        self.previews: tuple[Preview, ...] = ()
        self.table: Table | None = None
        self.roles = roles
        self.doubts: tuple[str, ...] = ()
        self.problem = ""  # why the data cannot be opened as it stands
        self.summary = ""
        self._assumptions: tuple[str, ...] = ()
        self._roles_are_chosen = roles is not None
        if outcome is None:
            self._read()
        else:
            self._show(outcome)

    @property
    def can_open(self) -> bool:
        return bool(self.table and self.roles and not self.problem and not self.reader.activity)

    def set_layout(self, field: str, value: Any) -> None:
        """Overrule one guess; None has it guessed again."""
        overrides = replace(self.origin.overrides, **{field: value})
        self.origin = replace(self.origin, overrides=overrides)
        self._read()

    def add_files(self, paths: Iterable[Path]) -> None:
        every = dict.fromkeys([*self.origin.paths, *(path.absolute() for path in paths)])
        if tested := [path.name for path in every if path in self.origin.test_paths]:
            raise InputError(f"{listed(tested)} gives the test rows, so it cannot be fitted too.")
        label = self.table.column(self.roles.label) if self.table and self.roles else None
        # With a label of the user's in a column, more files are more rows and not more classes.
        has_own_label = self._roles_are_chosen and label is not None and not label.is_label
        kept = {name: getattr(self.origin.overrides, name) for name in _WAYS_TO_READ}
        overrides = Layout(**kept, class_variables=() if has_own_label else None)
        self.origin = replace(self.origin, paths=tuple(every), overrides=overrides)
        self._read()

    def guess_again(self) -> None:
        self.origin = replace(self.origin, overrides=Layout())
        self._roles_are_chosen = False
        self._read()

    def set_role(self, name: str, role: str) -> None:
        """Make a column the "label", a "feature" or "aside"."""
        table, roles = self._table(), self.roles
        if role == "label":
            self._choose(
                roles.with_label(table, name) if roles else choose_roles(table, label=name)
            )
        elif roles is None or name == roles.label:
            raise InputError("One column must be the label. Choose that column first.")
        else:
            used = {*roles.features, name} if role == "feature" else set(roles.features) - {name}
            self._choose(
                roles.with_features(table, [c.name for c in table.columns if c.name in used])
            )

    def set_kind(self, name: str, kind: str) -> None:
        if self.roles is None:
            raise InputError("One column must be the label. Choose that column first.")
        self._choose(self.roles.with_kind(self._table(), name, kind))

    def close(self) -> None:
        self.reader.cancel()
        self.on_change.clear()

    def project(self) -> Project:
        if not (self.can_open and self.table and self.roles):
            raise InputError(self.problem or "The files are still being read.")
        return Project.of(
            Imported(self.table, self.roles, self.layout, self._assumptions), self.origin
        )

    def _table(self) -> Table:
        if self.table is None:
            raise InputError(self.problem)
        return self.table

    def _read(self) -> None:
        origin = self.origin

        def work(progress: Progress) -> Imported:
            return origin.read(progress)

        self.reader.submit("Reading", work, self._show, self._failed)

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, ImportFailed):
            self._announce()
            raise error
        self._show(error)

    def _show(self, outcome: Imported | ImportFailed) -> None:
        before = self.table
        self.layout, self.table, self.previews = outcome.layout, outcome.table, outcome.previews
        # A failed reading may stop before it meets the choice that would mend it.
        kept = () if isinstance(outcome, Imported) else self.choices
        self.choices = tuple({choice.field: choice for choice in kept + outcome.choices}.values())
        self.doubts, self._assumptions, self.summary = (), (), ""
        guessed = None
        if isinstance(outcome, Imported):
            self.doubts, self._assumptions, guessed = (
                outcome.doubts,
                outcome.assumptions,
                outcome.roles,
            )
        else:
            self.problem = str(outcome)
        if self.table is not None:
            if self._roles_are_chosen and self.roles and _still_fit(self.roles, before, self.table):
                self._choose(self.roles, guessed)
                return
            self._roles_are_chosen, self.roles = False, guessed
            self._check()
        self._announce()

    def _choose(self, roles: Roles, guessed: Roles | None = None) -> None:
        if roles != (guessed or self.roles):
            # What was assumed about the columns no longer describes them.
            self._assumptions = tuple(
                phrase
                for phrase in self._assumptions
                if not phrase.startswith("label ") and " set aside (" not in phrase
            )
        self.roles, self._roles_are_chosen = roles, True
        self._check()
        self._announce()

    def _check(self) -> None:
        if self.table is None or self.roles is None:
            return
        try:
            dataset = Data(
                Project.of(Imported(self.table, self.roles, self.layout)).fit_request
            ).dataset
        except InputError as error:
            self.problem, self.summary = str(error), ""
            return
        figures = [
            counted(len(dataset.training), "row"),
            *([counted(len(dataset.test), "test row")] if dataset.test else []),
            counted(len(dataset.features), "feature"),
            f"{len(dataset.class_names)} classes",
        ]
        self.problem, self.summary = "", " · ".join(figures)

    def _announce(self) -> None:
        for listener in self.on_change:
            listener()


def _still_fit(roles: Roles, before: Table | None, table: Table) -> bool:
    """Whether roles that the user chose describe a new reading of the files."""
    is_text = {column.name: column.levels is not None for column in table.columns}
    if before is not None:
        return is_text == {column.name: column.levels is not None for column in before.columns}
    return {roles.label, *roles.features} <= set(is_text)
