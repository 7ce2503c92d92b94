"""Sorting and filtering the table of rows. Nothing is computed until the table is looked at."""

from dataclasses import replace

from bdr_workbench.controller.state import State
from bdr_workbench.controller.validating import Validating
from bdr_workbench.controller.worker import Worker
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.performance import Performance
from bdr_workbench.model.row_table import Only, Query, RowTable

_QUICK_ROWS = 50_000


class RowBrowser:
    def __init__(self, state: State, validation: Validating) -> None:
        self.query = Query()
        self.sorter = Worker(state.post, state.announce)
        self._state, self._validation = state, validation
        self._rows: RowTable | None = None
        self._asked: object = None

    @property
    def pending(self) -> bool:
        return bool(self.sorter.activity) or self._state.results_pending or self._awaits_folds

    @property
    def _awaits_folds(self) -> bool:
        return self.query.only == "held-out errors" and self._validation.headline().pending

    def set_filter(self, only: Only) -> None:
        self._ask(replace(self.query, only=only))

    def sort_by(self, column: int) -> None:
        """The same column again turns the order round."""
        again = column == self.query.column and not self.query.descending
        self._ask(replace(self.query, column=column, descending=again))

    def rows(self) -> RowTable | None:
        """The latest table. A large one is built in the background, and announced when it is."""
        results, query = self._state.results, self.query
        selection = self._state.analysis.view.gaze.selection if query.only == "selected" else None
        if self._awaits_folds and self._rows is not None and self._rows.query == query:
            return self._rows
        held_out = self._held_out(results.analysis)
        if self._asked != (results, query, selection, held_out):
            self._asked = (results, query, selection, held_out)
            self.sorter.submit(
                "Sorting the rows",
                lambda _: RowTable(results, query, selection, held_out),
                self._built,
                self._state.report,
                at_once=len(results.analysis.rows) <= _QUICK_ROWS,
            )
        return self._rows

    def _held_out(self, analysis: Analysis) -> Performance | None:
        """The validation, if it refitted this very rule for the rows that are listed."""
        found = self._validation.performance
        if found and found.plan.refits and found.analysis.rule_inputs == analysis.rule_inputs:
            return found
        return None

    def _ask(self, query: Query) -> None:
        self.query = query
        self._state.announce()

    def _built(self, rows: RowTable) -> None:
        self._rows = rows
        self._state.announce()
