"""The cards that reduce two classes to one comparison."""

import math

import numpy as np

from bdr_workbench.formulas.card import (
    DIGITS,
    Block,
    Card,
    Formula,
    Fraction,
    Text,
    number,
    number_of_log,
    operand,
)
from bdr_workbench.formulas.program import Program, Step
from bdr_workbench.formulas.rule_code import with_likelihoods, with_threshold
from bdr_workbench.formulas.situation import UNEXPLAINED, Situation
from bdr_workbench.model.numbers import short_number
from bdr_workbench.theory.closed_forms import GapThreshold, exponential_threshold
from bdr_workbench.theory.families.exponential import Exponentials

THETA = r"\theta=\frac{\pi_0\,(L[0,1]-L[0,0])}{\pi_1\,(L[1,0]-L[1,1])}"
_RATIO = r"\frac{p(x\mid 1)}{p(x\mid 0)}"

_LOG_RATIO = Step(
    "log_ratio = log_likelihood[1] - log_likelihood[0]",
    "log_ratio = log_likelihood(2) - log_likelihood(1);",
)
_COMPARE = Step(
    "decision = int(log_ratio > log_threshold + 1e-12)  # a tie goes to 0",
    "decision = double(log_ratio > log_threshold + 1e-12);  % a tie goes to 0",
)
_THETA = Step(
    """
    with np.errstate(over="ignore"):
        threshold = np.exp(log_threshold)
    """,
    "threshold = exp(log_threshold);",
)
_T = Step(
    "T = (np.log(rate[1] / rate[0]) - log_threshold / n) / (rate[1] - rate[0])",
    "T = (log(rate(2) / rate(1)) - log_threshold / n) / (rate(2) - rate(1));",
)


def ratio_card(now: Situation) -> Card:
    blocks: list[Block] = [Formula(rf"\text{{decide 1 when}}\;\;{_RATIO}>\theta,", r"\quad", THETA)]
    title = "The likelihood-ratio threshold"
    idea = (
        "With two classes, ask how many times better class 1 explains x, and compare that with "
        "one number made of the priors and the losses."
    )
    threshold = now.log_threshold
    if threshold is None:
        return Card("ratio", title, idea, [*blocks, now.no_threshold])
    first, second = now.why.log_likelihoods.tolist()
    log_ratio = second - first
    defined = not (math.isnan(log_ratio) or now.belief.unexplained)
    compares = defined and not (math.isinf(threshold) and log_ratio == threshold)
    blocks += [Text(f"{now.subject(now.probed).words} {now.pair}", "subject"), _filled_theta(now)]
    if defined:
        likelihoods = Fraction((number_of_log(second),), (number_of_log(first),))
        blocks.append(Formula(_RATIO, "=", likelihoods, "=", number_of_log(log_ratio)))
    reason = f"The ratio {'exceeds' if now.why.decision else 'does not exceed'} θ: decide"
    blocks += [
        Text(f"{reason if compares else 'Decide'} {now.action(now.why.decision)}.", "verdict"),
        *limit_remarks(now),
    ]
    if not compares:
        tie = Text("The ratio and θ are both at their limit here, so the risks decide.")
        blocks.append(tie if defined else UNEXPLAINED)

    def program() -> Program:
        made = with_threshold(with_likelihoods(now), now).then(_THETA, results=["threshold"])
        made = made.then(_LOG_RATIO, results=["log_ratio"]) if defined else made
        return made.then(_COMPARE, results=["decision"]) if compares else made

    return Card("ratio", title, idea, blocks, program)


def gap_card(now: Situation) -> Card | None:
    """For two exponential classes of one feature."""
    density, evidence = now.probed.density, now.probed
    if not isinstance(density, Exponentials) or density.rates.shape != (2, 1):
        return None
    title = "The threshold on the mean gap"
    idea = "All that n gaps say about the class is in their mean, so compare that mean with T."
    general = Formula(
        r"T=\frac{\log(\lambda_1/\lambda_0)+\log(\pi_1/\pi_0)/n}{\lambda_1-\lambda_0}"
    )
    if not now.zero_one:
        general = Formula(
            r"T=\frac{\log(\lambda_1/\lambda_0)-(\log\theta)/n}{\lambda_1-\lambda_0},",
            r"\quad",
            THETA,
        )
    gaps, rates = evidence.points[~np.isnan(evidence.points)], density.rates[:, 0]
    n = max(len(gaps), 1) * evidence.averaged
    rule = exponential_threshold(rates[0], rates[1], n, now.priors, now.loss)
    if rule is None or now.log_threshold is None:
        return Card("gap", title, idea, [general, now.no_threshold])
    slow, fast = map(number, rates)
    blocks: list[Block] = [
        general,
        Text(f"{now.scope(evidence).words} {now.pair} n = {n:,}.", "subject"),
    ]
    if rates[0] == rates[1]:
        verdict = (
            f"The rates are equal, so gaps say nothing: decide {now.action(int(rule.always))}."
        )
        blocks += [Formula(r"\lambda_0=\lambda_1", "=", slow), Text(verdict, "verdict")]
        return Card("gap", title, idea, blocks)
    odds = (rf"+\log({number(now.priors[1])}/{number(now.priors[0])})",)
    term = odds if now.zero_one else (r"-\log", f"({number_of_log(now.log_threshold)})")
    filled = Fraction((rf"\log({fast}/{slow})", *term, f"/{n}"), (f"{fast}-{slow}",))
    blocks += [
        Formula("T", "=", filled, "=", number(float(rule.mean))),
        Text(_direction(now, rule), "verdict"),
        *limit_remarks(now),
    ]
    if now.belief.unexplained:
        blocks.append(UNEXPLAINED)
    elif len(gaps):
        mean = short_number(gaps.mean(), DIGITS)
        blocks.append(
            Text(f"The probe's mean gap is {mean}: decide {now.action(now.why.decision)}.")
        )
    start = now.program().then(rate=rates, n=n)
    return Card(
        "gap", title, idea, blocks, lambda: with_threshold(start, now).then(_T, results=["T"])
    )


def limit_remarks(now: Situation) -> list[Text]:
    if not now.priors.all():
        return [Text("A class with a prior of 0 is never decided, whatever the losses.")]
    infinite = int(np.isinf(now.loss).sum())
    if infinite == 2:
        return [
            Text("Both errors cost ∞. Taken as one large loss they cancel, leaving the priors.")
        ]
    return [Text("One error costs ∞, so it is never risked while it is possible.")] * infinite


def _filled_theta(now: Situation) -> Formula:
    assert now.log_threshold is not None
    result = number_of_log(now.log_threshold)
    if not now.priors.all():
        return Formula(r"\theta", "=", result)
    top, bottom = (
        (number(now.priors[j]),)
        if np.isinf(now.loss).sum() == 2
        else (
            number(now.priors[j]),
            r"\times",
            f"({number(now.loss[j, 1 - j])}-{operand(now.loss[j, j])})",
        )
        for j in (0, 1)
    )
    return Formula(r"\theta", "=", Fraction(top, bottom), "=", result)


def _direction(now: Situation, rule: GapThreshold) -> str:
    if rule.always >= 0:
        return f"No mean gap can cross T, so always decide {now.action(int(rule.always))}."
    side = "at least" if rule.zero_above else "at most"
    order = "λ₁ > λ₀" if rule.zero_above else "λ₁ < λ₀"
    return f"As {order}, decide {now.action(0)} when the mean gap is {side} T."
