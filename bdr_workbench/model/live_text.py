"""Figures in a project's notes: {{risk}} and the like are replaced by their current values."""

import re
from collections.abc import Callable

from bdr_workbench.caching import cached_property
from bdr_workbench.model.analysis import Analysis, Results
from bdr_workbench.model.explanation import Explanation, explain
from bdr_workbench.model.folds import plan_of
from bdr_workbench.model.numbers import number_from_log, short_number
from bdr_workbench.model.performance import model_risk_of
from bdr_workbench.theory.closed_forms import Cells
from bdr_workbench.theory.model_risk import ModelRisk
from bdr_workbench.theory.scores import Scores

RiskFinder = Callable[[Analysis], ModelRisk | None]

_PLACEHOLDER = re.compile(r"\{\{([^{}]*)\}\}")
_ABSENT = "–"


class _Absent(Exception):
    """The project has no such figure just now."""


class _Figures:
    """Each public method is a placeholder; its arguments are class or action names."""

    def __init__(self, results: Results, model_risk: RiskFinder) -> None:
        self._model_risk = model_risk
        self._results, self._analysis = results, results.analysis
        self.scored = False  # whether any figure was measured on rows

    def risk(self) -> str:
        """With no rows, the model's own."""
        if self._results.whole is None and (found := self._model_risk(self._analysis)):
            return short_number(found.value)
        return short_number(self._analysis.headline_risk(self._scores))

    def errors(self) -> str:
        return f"{self._scores.errors:,}"

    def rows(self) -> str:
        return f"{self._scores.rows:,}"

    def error_rate(self) -> str:
        return f"{short_number(100 * self._scores.error_rate)}%"

    def count(self, truth: str, action: str) -> str:
        return f"{self._scores.confusion[self._class(truth), self._action(action)]:,}"

    def decided(self, action: str) -> str:
        return f"{self._scores.confusion[:, self._action(action)].sum():,}"

    def classes(self) -> str:
        return str(len(self._analysis.classes))

    def training_rows(self) -> str:
        return f"{len(self._analysis.dataset.training):,}"

    def observations(self) -> str:
        return str(self._analysis.cases.size)

    def prior(self, name: str) -> str:
        return short_number(self._analysis.priors[self._class(name)])

    def likelihood(self, name: str) -> str:
        return number_from_log(self._why.log_likelihoods[self._class(name)])

    def posterior(self, name: str) -> str:
        return number_from_log(self._why.log_posteriors[self._class(name)])

    def action_risk(self, name: str) -> str:
        return short_number(self._why.risks[self._action(name)])

    def decision(self) -> str:
        return self._analysis.loss.actions[self._why.decision]

    def probe(self) -> str:
        return self._why.subject

    def correct(self) -> str:
        return short_number(self._cells.correct)

    def correct_at_random(self) -> str:
        return short_number(self._cells.correct_at_random)

    @property
    def _scores(self) -> Scores:
        if self._results.whole is None:
            raise _Absent
        self.scored = True
        return self._results.whole.scores

    @property
    def _cells(self) -> Cells:
        if self._results.cells is None:
            raise _Absent
        return self._results.cells

    @cached_property
    def _why(self) -> Explanation:
        return explain(self._analysis)

    def _class(self, name: str) -> int:
        if name not in self._analysis.classes:
            raise _Absent
        return self._analysis.classes.index(name)

    def _action(self, name: str) -> int:
        if name not in self._analysis.loss.actions:
            raise _Absent
        return self._analysis.loss.actions.index(name)


PLACEHOLDERS: dict[str, Callable[..., str]] = {
    name.replace("_", " "): method for name, method in vars(_Figures).items() if name[0] != "_"
}


def filled_in(
    text: str,
    results: Results,
    escape: Callable[[str], str] = str,
    model_risk: RiskFinder = model_risk_of,
) -> str:
    """Anything in double braces that names no figure stays as typed."""
    figures = _Figures(results, model_risk)

    def figure(match: re.Match[str]) -> str:
        name, *arguments = (part.strip() for part in match[1].split("|"))
        method = PLACEHOLDERS.get(name)
        if method is None or method.__code__.co_argcount != 1 + len(arguments):
            return match[0]
        try:
            return escape(method(figures, *arguments))
        except _Absent:
            return _ABSENT

    filled, analysis = _PLACEHOLDER.sub(figure, text), results.analysis
    if figures.scored and plan_of(analysis).method != analysis.split:
        filled += (
            f"\n\n*These figures count the {analysis.case_noun}s, as the plots do. The headline "
            "risk is measured differently.*"
        )
    return filled
