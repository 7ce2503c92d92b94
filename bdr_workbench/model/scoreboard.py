"""A performance spelled out for a reader, figure by figure."""

import math
from dataclasses import dataclass

from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import digits_to_tell_apart, short_number
from bdr_workbench.model.performance import Performance, model_risk_of, separation_of
from bdr_workbench.phrases import counted, quoted
from bdr_workbench.theory.model_risk import ModelRisk

NONE = "–"


@dataclass(frozen=True)
class Entry:
    name: str
    text: str
    meaning: str = ""


@dataclass(frozen=True)
class Section:
    title: str
    entries: tuple[Entry, ...]


def percent(rate: float | None) -> str:
    return NONE if rate is None else f"{short_number(100 * rate)}%"


def interval_text(interval: tuple[float, float] | None) -> str:
    if interval is None:
        return NONE
    low, high = interval
    digits = digits_to_tell_apart(max(-low, high), high - low)
    return " to ".join(short_number(end, digits - (high - low > 0.2 * high)) for end in interval)


def model_risk_text(risk: ModelRisk) -> str:
    """A simulated value has the decimals that its standard error supports."""
    value, error = risk.value, risk.standard_error
    if not error:
        return short_number(value, 4)
    if 1e-6 < error < 0.9:
        decimals = -math.floor(math.log10(float(f"{error:.1g}")))
        return f"{value:.{decimals}f} ± {error:.{decimals}f}".replace("-", "−")
    return f"{short_number(value)} ± {short_number(error, 1)}"


def scoreboard(performance: Performance) -> list[Section]:
    """The figures that were measured on `performance.basis`."""
    errors = (
        Entry(name, percent(rate), "No judged row has this class." if rate is None else "")
        for name, rate in performance.class_errors.items()
    )
    return [
        Section("Risk", _risks(performance)),
        Section("Decisions and posteriors", _rates(performance)),
        Section(
            "One class against the rest",
            _outcomes(performance),
        ),
        Section("Error per class", tuple(errors)),
    ]


def model_section(analysis: Analysis) -> Section:
    """The figures that follow from the densities alone."""
    if risk := model_risk_of(analysis):
        meaning = f"The least risk that any rule could have. Method: {risk.method}."
        entries = [Entry("Bayes risk", model_risk_text(risk), meaning)]
    else:
        entries = [Entry("Bayes risk", NONE, "It needs a normalised density for every class.")]
    if apart := separation_of(analysis):
        bound = "An upper bound on the Bayes error, under a 0/1 loss."
        entries += [
            Entry(
                "d′", short_number(apart.d_prime), "The means' distance, in standard deviations."
            ),
            Entry("Bhattacharyya bound", short_number(apart.bhattacharyya), bound),
            Entry("Chernoff bound", short_number(apart.chernoff), bound),
        ]
    return Section("If the model is true", tuple(entries))


def _risks(performance: Performance) -> tuple[Entry, ...]:
    action, constant = performance.best_constant
    weighted = ", each class weighted by its prior" * performance.at_priors
    entries = [
        Entry("This rule", short_number(performance.risk, 4), f"The mean loss{weighted}."),
        Entry(
            "95% interval",
            interval_text(performance.interval),
            "A score interval that takes the judged rows as independent. It allows for costly "
            "mistakes that they happen not to show. An infinite risk has none.",
        ),
        Entry(
            "MAP rule",
            short_number(performance.map_risk, 4),
            "Deciding the most probable class, whatever the loss.",
        ),
        Entry(
            "Best constant action",
            short_number(constant, 4),
            f"Deciding {quoted(action)} every time, without looking at the features.",
        ),
    ]
    if training := performance.training:
        meaning = "The rows that the rule was fitted to, which flatter it."
        entries.append(Entry("On the training rows", short_number(training.risk, 4), meaning))
    return tuple(entries)


def _rates(performance: Performance) -> tuple[Entry, ...]:
    scores, (log_loss, brier) = performance.scores, performance.log_loss_and_brier
    wrong = f"{counted(scores.errors, 'decision')} of {scores.rows:,} named a wrong class."
    entries = [Entry("Error rate", percent(scores.error_rate), wrong)]
    if performance.analysis.loss.extra_actions:
        meaning = "The share of decisions that named no class."
        entries.append(Entry("Reject rate", percent(performance.reject_rate), meaning))
    return (
        *entries,
        Entry(
            "Log loss",
            short_number(log_loss),
            "The mean of −ln P(true class | x). One posterior of 0 makes it infinite.",
        ),
        Entry(
            "Brier score",
            short_number(brier),
            "The squared error of the posteriors, summed over the classes: from 0 to 2.",
        ),
    )


def _outcomes(performance: Performance) -> tuple[Entry, ...]:
    found, roc = performance.outcomes, performance.roc
    return (
        Entry("Positive class", performance.analysis.classes[performance.positive]),
        Entry(
            "True, false positives",
            f"{found.true_positives:,} · {found.false_positives:,}",
            "Decisions for the class that were right, and wrong.",
        ),
        Entry(
            "True, false negatives",
            f"{found.true_negatives:,} · {found.false_negatives:,}",
            "Other decisions, on rows of other classes and on rows of this one.",
        ),
        Entry("Sensitivity", percent(found.sensitivity), "The share of its rows that were found."),
        Entry(
            "Specificity", percent(found.specificity), "The share of the rest that were cleared."
        ),
        Entry("Precision", percent(found.precision), "The share of positives that were right."),
        Entry(
            "Area under the ROC",
            short_number(roc.area, 4) if roc else NONE,
            "The chance that a row of the class has a higher posterior than a row of the rest.",
        ),
    )
