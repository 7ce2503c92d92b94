"""The cards for Gaussian classes."""

import math

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.formulas import gaussian_code as code
from bdr_workbench.formulas.card import (
    DIGITS,
    Block,
    Card,
    Entry,
    Formula,
    Table,
    Text,
    number,
    number_of_log,
    operand,
)
from bdr_workbench.formulas.evidence import GaussianPart
from bdr_workbench.formulas.program import Program
from bdr_workbench.formulas.rule_code import least, with_threshold
from bdr_workbench.formulas.situation import UNEXPLAINED, Situation
from bdr_workbench.formulas.threshold_cards import THETA, limit_remarks
from bdr_workbench.model.numbers import short_number
from bdr_workbench.phrases import counted
from bdr_workbench.theory.rule import is_zero, log_of

_MOST_PLANE_FEATURES = 2000  # the hyperplane is solved with a dense covariance


def distance_card(now: Situation, part: GaussianPart) -> Card:
    placed, alphas = bool(len(part.points)), _alphas(now, part)
    distances = part.terms[0]
    columns = [("distance d²", "d_j^2"), ("α", r"\alpha_j"), ("d² + α", r"d_j^2+\alpha_j")]
    values = [distances, alphas, distances + alphas]
    shown = slice(None) if placed else slice(1, 2)
    decided = placed and not now.belief.unexplained
    blocks: list[Block] = [
        Formula(r"j^*=\underset{j}{\operatorname{argmin}}\;[d_j^2(x)+\alpha_j]"),
        _definitions(part),
        now.subject(now.chosen),
        Table(
            now.analysis.classes,
            columns[shown],
            lambda row, column: Entry.of(values[shown][column][row]),
            winner=now.most_probable if decided else None,
        ),
    ]
    if decided:
        verdict = f"Class {now.action(now.most_probable)} has the least d² + α."
        blocks += [Text(verdict, "verdict"), *now.map_remarks()]
    else:
        unplaced = Text("α is for one observation. For d², probe a row: it has all the features.")
        blocks.append(UNEXPLAINED if placed else unplaced)
    blocks += _distance_remarks(now, part)

    def program() -> Program:
        made = _with_alphas(now, part).then(results=["d2", "alpha"] if placed else ["alpha"])
        return made.then(least("d2 + alpha"), results=["decision"]) if decided else made

    metric = "one metric that all share" if part.shared else "that class's own metric"
    idea = (
        f"Pick the class whose mean is nearest, measured in {metric}, after adding a handicap α "
        f"for being rare{'' if part.shared else ' or spread out'}."
    )
    return Card("distance", "Mahalanobis distance and α", idea, blocks, program)


def sigmoid_card(now: Situation, part: GaussianPart) -> Card:
    title = "The sigmoid"
    idea = "The posterior is an S-shaped function of how much farther class 0 is than class 1."
    shape = Text(
        "The covariances are equal, so the x² terms cancel: z is linear in x, and the posterior "
        "is a logistic curve."
        if part.shared
        else "The covariances differ, so z is quadratic in x: the posterior is no logistic curve, "
        "and a region can come in two pieces.",
        "verdict",
    )
    blocks: list[Block] = [
        Formula(
            r"P(0\mid x)=\frac{1}{1+e^{z}},",
            r"\quad",
            r"z=\frac{1}{2}\,(d_0^2-d_1^2+\alpha_0-\alpha_1)",
        ),
        Text(f"{now.subject(now.probed).words} {now.pair}", "subject"),
    ]
    (d0, d1), (a0, a1) = part.terms[0].tolist(), _alphas(now, part).tolist()
    z = (d0 - d1 + a0 - a1) / 2
    if now.belief.unexplained or math.isnan(z):
        return Card("sigmoid", title, idea, [*blocks, shape, UNEXPLAINED])
    terms = (f"({number(d0)}", "-", operand(d1), "+", operand(a0), "-", f"{operand(a1)})")
    blocks += [
        Formula("z", "=", r"\frac{1}{2}", *terms, "=", number(z)),
        Formula(r"P(0\mid x)", "=", number_of_log(now.why.log_posteriors[0])),
        shape,
    ]
    return Card(
        "sigmoid",
        title,
        idea,
        blocks,
        lambda: _with_alphas(now, part).then(code.SIGMOID, results=["z", "posterior_0"]),
    )


def hyperplane_card(now: Situation, part: GaussianPart) -> Card:
    evidence, threshold = now.chosen, now.log_threshold
    # On the plane, the covariance of a mean is already Σ / n.
    n = len(part.points) or now.analysis.cases.size
    title = "The hyperplane: w and x₀"
    idea = (
        "With one shared covariance the boundary is flat: w points across it towards class 0, and "
        "priors and losses only slide it along w."
    )
    blocks: list[Block] = [
        Formula(
            r"w^{\mathsf{T}}(x-x_0)=0,",
            r"\quad",
            rf"w={'n' * (n * evidence.averaged > 1)}\Sigma^{{-1}}(\mu_0-\mu_1),",
            r"\quad",
            r"x_0=\frac{c\,w}{\|w\|^2}",
        ),
        Formula(r"c=\frac{1}{2}\,w^{\mathsf{T}}(\mu_0+\mu_1)-\log\theta,", r"\quad", THETA),
        Text(f"{now.scope(evidence).words} {now.pair}", "subject"),
    ]
    if len(part.names) > _MOST_PLANE_FEATURES:
        reason = Text(f"w is worked out for at most {_MOST_PLANE_FEATURES:,} features.")
        return Card("hyperplane", title, idea, [*blocks, reason])
    if part.even_hyperplane is None:
        reason = Text("The two means are equal, so w = 0 and there is no boundary.")
        return Card("hyperplane", title, idea, [*blocks, reason])
    w, middle = n * part.even_hyperplane[0], part.even_hyperplane[1]
    vectors, remarks = [w], _constant_remarks(part)
    if threshold is None:
        remarks.append(now.no_threshold)
    elif math.isinf(threshold):
        remarks += [Text("One action wins everywhere, so there is no x₀."), *limit_remarks(now)]
    elif part.categories:
        remarks.append(
            Text("w is for the numeric features. Categories shift the boundary: no one x₀ holds.")
        )
    else:
        vectors.append(middle - threshold * w / (w @ w))
        remarks += limit_remarks(now)
    if n * evidence.averaged > 1:
        remarks.append(Text(f"x is the mean of n = {n * evidence.averaged:,} observations."))
    columns = [("w", "w"), ("x₀", "x_0")][: len(vectors)]
    blocks.append(Table(part.names, columns, lambda r, c: Entry.of(vectors[c][r]), False))
    if len(vectors) == 2:
        blocks += _side(now, part, *vectors)

    def program() -> Program:
        made = code.with_parameters(now.program(*_mean_legend(now)), part)
        made = made.then(code.NORMAL, n=n, results=["w"])
        return with_threshold(made, now).then(code.OFFSET, results=["x0"]) if vectors[1:] else made

    return Card("hyperplane", title, idea, blocks + remarks, program)


def _side(now: Situation, part: GaussianPart, w: Floats, x0: Floats) -> list[Block]:
    rule = f"Decide {now.action(0)} where wᵀ(x − x₀) ≥ 0."
    if len(part.points) and not np.isnan(part.points).any() and not now.belief.unexplained:
        side = short_number(w @ (part.points.mean(axis=0) - x0), DIGITS)
        rule += f" At the probe it is {side}."
    return [Text(rule, "verdict")]


def _alphas(now: Situation, part: GaussianPart) -> Floats:
    alphas = (0 if part.shared else part.terms[1]) - 2 * log_of(now.priors)
    if part.categories and len(part.points):
        logs = part.categories.log_density[:, 0]
        return np.where(is_zero(logs), np.inf, alphas - 2 * logs)
    return np.asarray(alphas)


def _with_alphas(now: Situation, part: GaussianPart) -> Program:
    return code.with_alphas(now.program(*_mean_legend(now)).then(prior=now.priors), part)


def _mean_legend(now: Situation) -> list[str]:
    averaged = now.chosen.averaged
    return [f"The covariance is that of a mean of {averaged} observations."] * (averaged > 1)


def _definitions(part: GaussianPart) -> Formula:
    sigma, several = r"\Sigma" if part.shared else r"\Sigma_j", len(part.points) > 1
    x, total = ("x_i", r"\sum_i ") if several else ("x", "")
    spread = "{-}" if part.shared else rf"{total}\log((2\pi)^d\,|\Sigma_j|)-"
    return Formula(
        rf"d_j^2(x)={total}({x}-\mu_j)^{{\mathsf{{T}}}}\,{sigma}^{{-1}}({x}-\mu_j),",
        r"\quad",
        rf"\alpha_j={spread}2\log\pi_j"
        + r"-2\log q_j" * bool(part.categories and len(part.points)),
    )


def _distance_remarks(now: Situation, part: GaussianPart) -> list[Text]:
    remarks = []
    if part.shared:
        common = short_number(part.terms[1, 0], DIGITS)
        remarks.append(
            f"Σ is shared, so α drops the log determinant term, {common} in every class."
        )
    if part.categories:
        remarks.append(
            "d² covers the numeric features; q is a class's probability of the probed categories."
            if len(part.points)
            else "The categories of an observation add to α; this is the part without them."
        )
    if np.isnan(part.points).any():
        remarks.append("Missing values are left out, with their parts of μ and Σ.")
    if (averaged := now.chosen.averaged) > 1:
        remarks.append(f"x is the mean of {averaged:,} observations, so Σ is divided by that.")
    if not now.priors.all():
        remarks.append("A prior of 0 makes α infinite, so that class never wins.")
    return [*map(Text, remarks), *_constant_remarks(part)]


def _constant_remarks(part: GaussianPart) -> list[Text]:
    constant = int((~part.used).sum())
    return [Text(f"Left out as constant: {counted(constant, 'feature')}.")] * bool(constant)
