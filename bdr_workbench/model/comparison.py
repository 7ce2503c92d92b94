"""Other models and settings, tried on the same folds."""

from dataclasses import dataclass, replace
from typing import Any

from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.fitted import Fitted
from bdr_workbench.model.folds import Plan, method_objection, plan_of
from bdr_workbench.model.held_out import Trial, trial_of
from bdr_workbench.model.numbers import short_number
from bdr_workbench.model.performance import Performance
from bdr_workbench.model.project import Project
from bdr_workbench.progress import Progress, unwatched
from bdr_workbench.theory.families import FAMILIES
from bdr_workbench.theory.settings import OPTIONS, Settings

# Each ladder runs from the most flexible rule to the smoothest.
LADDERS: dict[str, tuple[float, ...]] = {
    "shrinkage": (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.4, 0.7, 1),
    "k": (1, 3, 5, 7, 9, 11, 15, 21, 31, 45, 65, 101),
    "bandwidth": (0.05, 0.1, 0.15, 0.2, 0.3, 0.45, 0.7, 1, 1.5, 2.5),
    "components": (8, 6, 5, 4, 3, 2, 1),
    "bins": (64, 48, 32, 24, 16, 12, 8, 6, 4, 3, 2),
}
Dial = tuple[str, str]  # a model, and the setting of it that is tuned


@dataclass(eq=False)
class Candidate:
    settings: Settings
    analysis: Analysis | None = None  # None, like the trial, when it could not be fitted
    trial: Trial | None = None
    problem: str = ""

    def under(self, project: Project, plan: Plan) -> "Standing":
        """How it does with a project's priors and loss."""
        if not (self.analysis and self.trial):
            return Standing(self, None)
        self.analysis = self.analysis.following(with_settings(project, self.settings))
        return Standing(self, Performance(self.analysis, plan, self.trial))


@dataclass(frozen=True, eq=False)
class Standing:
    candidate: Candidate
    performance: Performance | None

    @property
    def title(self) -> str:
        return FAMILIES[self.candidate.settings.model or ""].title

    @property
    def choices(self) -> str:
        """The settings that it reads and that are not left to the default."""
        settings = self.candidate.settings
        values = {name: getattr(settings, name) for name in FAMILIES[settings.model or ""].settings}
        return ", ".join(
            dict(OPTIONS[name].choices).get(value) or f"{name} {short_number(value)}"
            for name, value in values.items()
            if value != getattr(Settings(), name)
        )


def with_settings(project: Project, settings: Settings) -> Project:
    """Edits by hand go, since they may come back into force under another model."""
    return replace(project, settings=settings, by_hand=())


def comparison_objection(analysis: Analysis) -> str | None:
    return method_objection(analysis, "folds")


def comparison_plan(analysis: Analysis) -> Plan:
    """Never the test rows: a model that was chosen on them could not be judged on them."""
    return plan_of(analysis, "hold-out" if plan_of(analysis).method == "hold-out" else "folds")


def suitable_families(analysis: Analysis) -> list[str]:
    """The quick ones first. With no numeric feature, most families are the same tables."""
    numeric = analysis.data.sample.is_numeric.any()
    names = [name for name, objection in analysis.data.objections.items() if not objection]
    distinct = [name for name in names if numeric or FAMILIES[name].tabular]
    return sorted(distinct, key=lambda name: FAMILIES[name].slow)


def dials(analysis: Analysis) -> list[Dial]:
    families = suitable_families(analysis)
    return [
        (name, each) for name in families for each in FAMILIES[name].settings if each in LADDERS
    ]


def family_settings(analysis: Analysis) -> list[Settings]:
    return [replace(analysis.project.settings, model=name) for name in suitable_families(analysis)]


def dial_settings(analysis: Analysis, dial: Dial) -> list[Settings]:
    model, option = dial
    most = len(analysis.data.sample.labels) / 2 if option in ("k", "components") else float("inf")
    changes: list[dict[str, Any]] = [{option: each} for each in LADDERS[option] if each <= most]
    return [replace(analysis.project.settings, model=model, **each) for each in changes]


def tried(
    analysis: Analysis, settings: Settings, plan: Plan, progress: Progress = unwatched
) -> Candidate:
    project = with_settings(analysis.project, settings)
    try:
        other = Analysis(project, Fitted(project.fit_request, analysis.fitted))
        trial = trial_of(other, plan, progress)
    except InputError as error:
        return Candidate(settings, problem=str(error))
    return Candidate(settings, other, trial)


def best_of(standings: list[Standing]) -> Standing | None:
    """The least finite risk; of equals the last, which on a ladder is the smoothest."""
    risks = {each: each.performance.risk for each in standings if each.performance}
    least = min(risks.values(), default=0.0)
    equals = [each for each, risk in risks.items() if risk - least <= 1e-12 * abs(least)]
    return equals[-1] if equals else None


def ranked(standings: list[Standing], key: str, descending: bool) -> list[Standing]:
    """An interval ranks by its upper end. Those that could not be fitted come last."""
    keys: dict[Standing, Any] = {
        each: {
            "model": each.title,
            "risk": judged.risk,
            "interval": judged.interval[1] if judged.interval else judged.risk,
            "error": judged.scores.error_rate,
            "time": judged.trial.seconds,
        }[key]
        for each in standings
        if (judged := each.performance)
    }
    failed = [each for each in standings if each not in keys]
    return sorted(keys, key=keys.__getitem__, reverse=descending) + failed
