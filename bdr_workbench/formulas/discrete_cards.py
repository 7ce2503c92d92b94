"""The cards for an observation with finitely many values, and for a sequence."""

from collections.abc import Callable

import numpy as np

from bdr_workbench.formulas.card import Block, Card, Entry, Formula, Table, Text, number
from bdr_workbench.formulas.program import Program, Step, numbered
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import short_number
from bdr_workbench.phrases import listed
from bdr_workbench.theory.closed_forms import MOST_ENUMERATED, Cells

MOST_LISTED = 1000
MOST_STATE_COLUMNS = 8

_DECISIONS = Step(
    """
    risk = posterior @ loss  # a row for each x; loss[true class, action]
    best = risk.min(axis=1, keepdims=True)
    decision = np.argmax(risk <= best + 1e-12 * abs(best), axis=1)  # ties go to the first
    """,
    """
    risk = posterior * loss;  % a row for each x; loss(true class, action)
    best = min(risk, [], 2);
    [~, decision] = max(risk <= best + 1e-12 * abs(best), [], 2);  % ties go to the first
    decision = decision' - 1;
    """,
)
_CORRECT = Step(
    """
    right = decision[:, None] == np.arange(posterior.shape[1])
    correct = P_x @ (posterior * right).sum(axis=1)
    """,
    """
    right = decision' == (0:size(posterior, 2) - 1);
    correct = P_x * sum(posterior .* right, 2);
    """,
)
_AT_RANDOM = Step(
    "correct_at_random = P_x @ (posterior**2).sum(axis=1)",
    "correct_at_random = P_x * sum(posterior .^ 2, 2);",
)


def correct_card(analysis: Analysis, cells: Cells) -> Card:
    def entry(row: int, column: int) -> Entry:
        decision = int(cells.decisions[row])
        if column == 1:
            return _decision(analysis, decision)
        right = cells.belief.probabilities[decision, row] if decision < len(analysis.priors) else 0
        return Entry.of((cells.evidence[row], 0, right, cells.evidence[row] * right)[column])

    columns = [
        ("P(x)", "P(x)"),
        ("decide", "a^*(x)"),
        ("its posterior", r"P(a^*(x)\mid x)"),
        ("product", r"P(x)\,P(a^*(x)\mid x)"),
    ]
    features = listed(analysis.dataset.feature_names)
    blocks: list[Block] = [
        Formula(r"P(\text{correct})=\sum_x P(x)\,P(a^*(x)\mid x)", "=", number(cells.correct)),
        Text(f"By the model, over every value of {features}.", "subject"),
        _listing(analysis, cells, ", ", columns, entry),
        *_extra_action_remarks(analysis),
    ]
    return Card(
        "correct",
        "The probability of being right",
        "For each value of x, multiply how often it occurs by how often its decision is right, "
        "and add them up.",
        blocks,
        lambda: _program(analysis, cells),
    )


def chain_card(analysis: Analysis, cells: Cells | None, at_random: Callable[[], float]) -> Card:
    order, states = analysis.data.order, analysis.classes
    title = "Predicting the next state"
    past = "the present state" if order == 1 else f"the last {order} states"
    idea = (
        f"Find the row x of the transition matrix for {past} and take its least-risk action, the "
        "same one every time."
    )
    rule = r"P(\text{correct})=\sum_x P(x)\,P(a^*(x)\mid x)"
    chance = r"P(\text{correct at random})=\sum_x P(x)\sum_j P(j\mid x)^2"
    if cells is None:
        reason = Text(
            f"The transition matrix has more than {MOST_ENUMERATED:,} rows, too many to work "
            "through. Use a lower order."
        )
        return Card("chain", title, idea, [Formula(rule), Formula(chance), reason])
    shown = states if len(states) <= MOST_STATE_COLUMNS else ()
    columns = [(f"to {name}", rf"P({j}\mid x)") for j, name in enumerate(shown)]

    def entry(row: int, column: int) -> Entry:
        if column < len(shown):
            return Entry.of(cells.belief.probabilities[column, row])
        if column == len(shown):
            return Entry.of(cells.evidence[row])
        return _decision(analysis, int(cells.decisions[row]))

    random = at_random()
    verdict = (
        f"The rule is right {cells.correct:.1%} of the time. Drawing the prediction at random from "
        f"the row is right {random:.1%} of the time."
    )
    blocks: list[Block] = [
        Formula(rule, "=", number(cells.correct)),
        Formula(chance, "=", number(random)),
        Text(f"By the model. Each row is {past}; P(x) is how often it occurs.", "subject"),
        _listing(analysis, cells, " → ", [*columns, ("P(x)", "P(x)"), ("decide", "a^*(x)")], entry),
        Text(verdict, "verdict"),
        *_extra_action_remarks(analysis),
    ]
    if not shown:
        blocks.append(Text(f"{len(states)} states are too many columns to show; the code has all."))
    if analysis.project.priors.mode != "sample":
        blocks.append(Text("The priors are not the chain's own, so they reweight every row."))
    if order > 1 and not analysis.fitted.family.tabular:
        blocks.append(Text("This model takes the past states as independent, given the next."))
    return Card(
        "chain",
        title,
        idea,
        blocks,
        lambda: _program(analysis, cells).then(_AT_RANDOM, results=["correct_at_random"]),
    )


def _decision(analysis: Analysis, action: int) -> Entry:
    return Entry(analysis.loss.actions[action], latex=str(action))


def _extra_action_remarks(analysis: Analysis) -> list[Text]:
    extra = len(analysis.loss.actions) > len(analysis.classes)
    return [Text("An extra action names no class, so it never counts as right.")] * extra


def _listing(
    analysis: Analysis,
    cells: Cells,
    joint: str,
    columns: list[tuple[str, str]],
    entry: Callable[[int, int], Entry],
) -> Block:
    if len(cells.points) > MOST_LISTED:
        return Text(f"The table has {len(cells.points):,} rows, too many to show.")
    return Table(_names(analysis, cells, joint), columns, entry, of_actions=False)


def _names(analysis: Analysis, cells: Cells, joint: str) -> list[str]:
    columns = []
    for feature, values in zip(analysis.dataset.features, cells.points.T, strict=True):
        levels, places = np.unique(values, return_inverse=True)
        names = [
            short_number(level, 6)
            if feature.categories is None or np.isnan(level)
            else feature.categories[int(level)]
            for level in levels.tolist()
        ]
        columns.append([names[place] for place in places.tolist()])
    return list(map(joint.join, zip(*columns, strict=True)))


def _program(analysis: Analysis, cells: Cells) -> Program:
    legend = [
        numbered("Classes and actions", analysis.loss.actions),
        "x is " + ", ".join(analysis.dataset.feature_names),
    ]
    if len(cells.points) <= MOST_LISTED:
        legend.append(numbered("Rows", [f"({name})" for name in _names(analysis, cells, ", ")]))
    posterior, loss = cells.belief.probabilities.T, analysis.loss.values
    program = Program({"P_x": cells.evidence, "posterior": posterior}, legend=tuple(legend))
    # Infinite losses and underflowing risks need more than the posteriors, so decisions are given.
    if np.isfinite(loss).all() and np.array_equal((posterior @ loss).argmin(1), cells.decisions):
        program = program.then(_DECISIONS, loss=loss)
    else:
        program = program.then(decision=cells.decisions)
    return program.then(_CORRECT, results=["decision", "correct"])
