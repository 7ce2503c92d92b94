"""The judged rows as a table: filtered, sorted, and computed a row at a time as it is read."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.datasets import Column
from bdr_workbench.model.analysis import Analysis, Results
from bdr_workbench.model.numbers import exact_number, number_from_log, short_number
from bdr_workbench.model.performance import Performance
from bdr_workbench.model.view import Selection
from bdr_workbench.phrases import counted
from bdr_workbench.theory.rule import conditional_risk, posterior
from bdr_workbench.theory.scores import is_error

Only = Literal["all", "errors", "held-out errors", "selected"]
ROW, TRUTH, DECISION, RISK, FIRST_POSTERIOR = range(5)
_BLOCK = 32768


@dataclass(frozen=True)
class Query:
    column: int = ROW
    descending: bool = False
    only: Only = "all"


class RowTable:
    """Decisions are those of the rule on all features, beside any that differ when held out."""

    def __init__(
        self,
        results: Results,
        query: Query,
        selection: Selection | None,
        performance: Performance | None = None,
    ) -> None:
        analysis = self._analysis = results.analysis
        self._rows = analysis.rows
        self._decisions = results.whole.decisions if results.whole else np.empty(0, dtype=np.int16)
        self._log_density = analysis.fitted.log_density(analysis.split)
        label = analysis.dataset.label
        self._columns, self._places = _data_columns(analysis)
        self._first_data = FIRST_POSTERIOR + len(analysis.classes)
        self.titles = (
            *("row", label, "decision", "risk"),
            *(f"P({name})" for name in analysis.classes),
            *(column.name for column in self._columns),
        )
        self.query = query if query.column < len(self.titles) else Query(only=query.only)
        self._wrong: Booleans = is_error(self._rows.labels, self._decisions, len(analysis.classes))
        self._held_out = self._decisions.copy()
        self._wrong_held_out = np.zeros_like(self._wrong)
        if performance:
            judged, decided = performance.trial.cases, performance.decisions
            self._held_out[judged] = decided
            self._wrong_held_out[judged] = is_error(
                performance.labels, decided, len(analysis.classes)
            )
        self.is_validated = performance is not None
        self._has_held_out = bool((self._held_out != self._decisions).any())
        self._order = self._sorted(self._filtered(selection))
        self._figures_of = lru_cache(maxsize=256)(
            lambda index: self._figures(np.array([index]))[:, 0]
        )

    def __len__(self) -> int:
        return len(self._order)

    @property
    def summary(self) -> str:
        if self.query.only == "held-out errors" and not self.is_validated:
            return "none of these rows has been held out"
        rows = counted(len(self._rows), self._analysis.case_noun)
        shown = rows if len(self) == len(self._rows) else f"{len(self):,} of {rows}"
        return (
            f"{shown}, by the rule on all features"
            + "; held-out decisions in brackets" * self._has_held_out
        )

    def table_row(self, place: int) -> int:
        return int(self._rows.table_rows[self._order[place]])

    def table_rows(self, places: Integers) -> Integers:
        return np.asarray(self._rows.table_rows[self._order[places]])

    def is_wrong(self, place: int) -> bool:
        return bool(self._wrong[self._order[place]])

    def first_of(self, selection: Selection) -> int | None:
        """Where the first selected row is listed."""
        places = np.flatnonzero(np.isin(self._rows.table_rows[self._order], selection.table_rows))
        return int(places[0]) if len(places) else None

    def text(self, place: int, column: int) -> tuple[str, str]:
        """A cell as shown, and with all its digits where that is more."""
        index, analysis = int(self._order[place]), self._analysis
        if column == ROW:
            return str(self.table_row(place) + 1), ""
        if column == TRUTH:
            return analysis.true_classes[self._rows.labels[index]], ""
        if column == DECISION:
            own, held = (analysis.loss.actions[d[index]] for d in (self._decisions, self._held_out))
            return (own, "") if own == held else (f"{own} ({held})", own)
        if column >= self._first_data:
            source = self._columns[column - self._first_data]
            exact = source.text(self._places[index])
            is_long = source.levels is None and len(exact) > 10 and "." in exact
            return short_number(source.values[self._places[index]], 7) if is_long else exact, exact
        value = float(self._figures_of(index)[column - RISK])
        if column == RISK:
            return short_number(value), exact_number(value)
        return number_from_log(value), exact_number(np.exp(value)) if value > -700 else ""

    def widest_text(self, column: int) -> str:
        """About the longest text of a column, without reading it all."""
        if column == ROW:
            return str(self._rows.table_rows.max(initial=0) + 1)
        if column in (TRUTH, DECISION):
            name = max(self._analysis.true_classes + self._analysis.loss.actions, key=len)
            return f"{name} ({name})" if column == DECISION and self._has_held_out else f"{name} "
        return self.text(0, column)[0] if column >= self._first_data and len(self) else "0.00e−000"

    def _figures(self, indices: Integers) -> Floats:
        """The risk of the decision, then the log posteriors."""
        belief = posterior(self._log_density[:, indices], self._analysis.priors)
        risks = conditional_risk(belief, self._analysis.loss.values)
        return np.vstack([risks[self._decisions[indices], np.arange(len(indices))], belief.log])

    def _filtered(self, selection: Selection | None) -> Integers:
        if self.query.only == "errors":
            return np.flatnonzero(self._wrong)
        if self.query.only == "held-out errors":
            return np.flatnonzero(self._wrong_held_out)
        if self.query.only == "selected":
            chosen = selection.table_rows if selection else np.arange(0)
            return np.flatnonzero(np.isin(self._rows.table_rows, chosen))
        return np.arange(len(self._rows))

    def _sorted(self, indices: Integers) -> Integers:
        column = self.query.column
        if column == ROW or not len(indices):
            return indices[::-1] if self.query.descending else indices
        keys: Floats | Integers
        if column in (TRUTH, DECISION):
            keys = (self._rows.labels if column == TRUTH else self._decisions)[indices].astype(
                np.int16
            )
        elif column >= self._first_data:
            keys = self._columns[column - self._first_data].values[self._places[indices]]
        else:
            blocks = np.split(indices, range(_BLOCK, len(indices), _BLOCK))
            keys = np.concatenate([self._figures(block)[column - RISK].copy() for block in blocks])
        # Negating keeps ties in row order, and missing values last, either way.
        return np.asarray(
            indices[np.argsort(-keys if self.query.descending else keys, kind="stable")]
        )


def _data_columns(analysis: Analysis) -> tuple[list[Column], Integers]:
    """The columns that describe the cases, and each case's place in them."""
    table, cases = analysis.data.table, analysis.cases
    if cases.group_of is None:
        return [c for c in table.columns if c.name != analysis.dataset.label], cases.rows.table_rows
    sizes = np.bincount(cases.group_of + 1, minlength=len(cases.rows) + 1)[1:]
    columns = [Column("observations", sizes.astype(float))] + [
        Column(f"mean {feature.name}", means)
        for feature, means in zip(analysis.dataset.features, cases.rows.values.T, strict=True)
        if feature.categories is None
    ]
    if (name := analysis.project.structure.group) is not None:
        named = table.column(name)
        columns.insert(0, replace(named, values=named.values[cases.rows.table_rows]))
    return columns, np.arange(len(cases.rows))
