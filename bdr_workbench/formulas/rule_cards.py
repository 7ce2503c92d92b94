"""The cards that hold for every family: the rule itself, and the MAP rule."""

import numpy as np

from bdr_workbench.formulas.card import Block, Card, Entry, Formula, Table, Text
from bdr_workbench.formulas.rule_code import map_program, rule_program
from bdr_workbench.formulas.situation import UNEXPLAINED, Situation, tie_remarks
from bdr_workbench.phrases import counted

_LIKELIHOOD, _POSTERIOR = r"p(x\mid j)", r"P(j\mid x)"
_LOGS = rf"\log {_LIKELIHOOD}+\log\pi_j"
_LARGEST = r"\underset{j}{\operatorname{argmax}}\;"


def rule_card(now: Situation, observed: bool) -> Card:
    """With nothing `observed`, the priors are a typed posterior."""
    why = now.why
    columns = [
        ("prior", r"\pi_j"),
        ("likelihood", _LIKELIHOOD),
        ("posterior", _POSTERIOR),
        ("risk", r"R(a\mid x)"),
    ]
    skipped = 0 if observed else 2

    def entry(row: int, column: int) -> Entry:
        column += skipped
        if column == 3:
            return Entry.of(why.risks[row])
        if row >= len(why.priors):
            return Entry("")
        if column == 0:
            return Entry.of(why.priors[row])
        return Entry.of_log((why.log_likelihoods, why.log_posteriors)[column - 1][row])

    bayes = Formula(rf"{_POSTERIOR}=\frac{{\pi_j\,{_LIKELIHOOD}}}{{\sum_k \pi_k\,p(x\mid k)}}")
    blocks: list[Block] = [
        *[bayes] * observed,
        Formula(
            rf"R(a\mid x)=\sum_j L[j,a]\,{_POSTERIOR},",
            r"\quad",
            r"a^*(x)=\underset{a}{\operatorname{argmin}}\;R(a\mid x)",
        ),
        now.subject(now.probed) if observed else Text("At the typed posterior.", "subject"),
        Table(now.analysis.loss.actions, columns[skipped:], entry, winner=why.decision),
        Text(f"Decide {now.action(why.decision)}.", "verdict"),
        *tie_remarks(why.risks, why.decision),
        *_likelihood_remarks(now),
        *_infinity_remarks(now),
    ]
    return Card(
        "rule",
        "The Bayes decision rule",
        "Weigh what each action a would lose by how probable each true class j is, and take the "
        "action that loses least on average.",
        blocks,
        lambda: rule_program(now),
    )


def map_card(now: Situation) -> Card:
    why, equal = now.why, bool(np.allclose(now.priors, now.priors[0], rtol=1e-12, atol=0))
    columns = [
        ("posterior", _POSTERIOR),
        ("π × likelihood", rf"\pi_j\,{_LIKELIHOOD}"),
        ("sum of logs", _LOGS),
        *[("likelihood", _LIKELIHOOD)] * equal,
    ]
    logs = (why.log_posteriors, now.log_joint, now.log_joint, why.log_likelihoods)

    def entry(row: int, column: int) -> Entry:
        return (Entry.of if column == 2 else Entry.of_log)(logs[column][row])

    verdict = f"Class {now.action(now.most_probable)} wins in every column."
    if now.belief.unexplained:
        verdict = f"Class {now.action(now.most_probable)} wins on its prior alone."
    shortcut: list[Block] = [
        Text("The priors are equal, so they drop out and the largest likelihood wins too:"),
        Formula(rf"j^*={_LARGEST}{_LIKELIHOOD}"),
    ]
    blocks: list[Block] = [
        Formula(
            rf"j^*={_LARGEST}{_POSTERIOR}",
            rf"={_LARGEST}\pi_j\,{_LIKELIHOOD}",
            rf"={_LARGEST}[{_LOGS}]",
        ),
        *shortcut * equal,
        now.subject(now.probed),
        Table(now.analysis.classes, columns, entry, winner=now.most_probable),
        Text(verdict, "verdict"),
        *[UNEXPLAINED] * now.belief.unexplained,
        *now.map_remarks(),
    ]
    return Card(
        "map",
        "Three forms of the MAP rule",
        "When all errors cost the same, pick the most probable class: neither dropping the common "
        "denominator nor taking logs changes the winner.",
        blocks,
        lambda: map_program(now),
    )


def _likelihood_remarks(now: Situation) -> list[Text]:
    evidence, remarks = now.probed, [UNEXPLAINED] * now.belief.unexplained
    if evidence.averaged > 1:
        remarks.append(Text(f"x is the mean of {evidence.averaged:,} observations."))
    if len(evidence.points) > 1:
        several = counted(len(evidence.points), "observation")
        remarks.append(Text(f"The likelihoods of {several} multiply; the prior counts once."))
    if np.isnan(evidence.points).any():
        remarks.append(Text("The likelihood uses only the values that are not missing."))
    if not evidence.density.normalised:
        remarks.append(Text("These likelihoods are known only up to a factor, which cancels."))
    return remarks


def _infinity_remarks(now: Situation) -> list[Text]:
    if np.isinf(now.why.risks).all():
        return [
            Text(
                "Every risk is infinite, so the action least likely to meet an infinite loss wins, "
                "and after that the least finite part."
            )
        ]
    if np.isinf(now.loss).any():
        return [Text("An infinite loss counts however unlikely its class is, unless impossible.")]
    return []
