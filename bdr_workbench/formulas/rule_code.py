"""The code behind the cards that hold for every family."""

import numpy as np

from bdr_workbench.formulas.gaussian_code import LOG_PRIOR, with_terms
from bdr_workbench.formulas.program import Program, Step
from bdr_workbench.formulas.situation import Situation

_MOST_PARAMETERS = 10_000  # past this, the log likelihoods themselves are the parameters

_GAUSSIAN = Step("log_likelihood = -(d2 + log_norm) / 2", "log_likelihood = -(d2 + log_norm) / 2;")
_JOINT = Step("log_joint = log_likelihood + log_prior", "log_joint = log_likelihood + log_prior;")
_PRIORS_STAND_IN = Step(
    "log_joint = np.where(possible, log_prior, -np.inf)  # no class explains x: use the priors",
    "log_joint = log_prior + log(double(possible));  % no class explains x: use the priors",
)
_POSTERIOR = Step(
    """
    posterior = np.exp(log_joint - log_joint.max())
    posterior /= posterior.sum()
    """,
    """
    posterior = exp(log_joint - max(log_joint));
    posterior = posterior / sum(posterior);
    """,
)
_RISK = Step(
    "risk = posterior @ loss  # loss[true class, action]",
    "risk = posterior * loss;  % loss(true class, action)",
)
_INFINITE_RISK = Step(
    """
    finite = np.where(np.isinf(loss), 0, loss)  # loss[true class, action]
    # An infinite loss counts unless its class is impossible.
    risk = np.where(np.isinf(loss[possible]).any(axis=0), np.inf, posterior @ finite)
    """,
    """
    finite = loss; finite(isinf(loss)) = 0;  % loss(true class, action)
    % An infinite loss counts unless its class is impossible.
    risk = posterior * finite; risk(any(isinf(loss(possible, :)), 1)) = Inf;
    """,
)
_EXPOSURE = Step(
    "weights = 1.0 * np.isinf(loss)  # every risk is infinite: first, the least chance of that",
    "weights = double(isinf(loss));  % every risk is infinite: first, the least chance of that",
)
_REGRET = Step(
    "weights = finite - finite.min(axis=1, keepdims=True)  # these risks underflow",
    "weights = finite - min(finite, [], 2);  % these risks underflow",
)
_IN_LOGS = Step(
    """
    with np.errstate(divide="ignore"):
        score = np.logaddexp.reduce(log_joint[:, None] - log_joint.max() + np.log(weights))
    """,
    """
    terms = log_joint' - max(log_joint) + log(weights); top = max(max(terms, [], 1), -realmax);
    score = top + log(sum(exp(terms - top), 1));
    """,
)
_THEN_FINITE = Step(
    "score = np.where(score <= score.min() + 1e-12, posterior @ finite, np.inf)",
    "beaten = score > min(score) + 1e-12; score = posterior * finite; score(beaten) = Inf;",
)
_ONLY_SAFE = Step(
    "decision = int(np.argmin(np.where(np.isinf(risk), np.finfo(float).max, score)))",
    "score(isinf(risk)) = Inf; [~, decision] = min(score); decision = decision - 1;",
)
_FORMS = Step(
    """
    with np.errstate(over="ignore"):
        joint = np.exp(log_likelihood + log_prior)
    """,
    "joint = exp(log_likelihood + log_prior);",
)
_THRESHOLD = Step(
    """
    log_threshold = np.log(prior[0] * (loss[0, 1] - loss[0, 0]))
    log_threshold -= np.log(prior[1] * (loss[1, 0] - loss[1, 1]))
    """,
    """
    log_threshold = log(prior(1) * (loss(1, 2) - loss(1, 1))) ...
        - log(prior(2) * (loss(2, 1) - loss(2, 2)));
    """,
)


def least(values: str) -> Step:
    """Defines decision."""
    return Step(
        f"""
        best = np.min({values})  # ties go to the first
        decision = int(np.argmax({values} <= best + 1e-12 * abs(best)))
        """,
        f"""
        best = min({values});  % ties go to the first
        decision = find({values} <= best + 1e-12 * abs(best), 1) - 1;
        """,
    )


def with_likelihoods(now: Situation) -> Program:
    """Defines log_likelihood, from the parameters where they are a Gaussian's and few."""
    program, part = now.program(f"At {now.why.subject}"), now.probed.gaussian
    if (
        part
        and not part.categories
        and np.isfinite(now.why.log_likelihoods).all()
        and sum(each.values.size for each in part.density.covariances) <= _MOST_PARAMETERS
    ):
        return with_terms(program, part).then(_GAUSSIAN)
    return program.then(log_likelihood=now.why.log_likelihoods)


def with_threshold(program: Program, now: Situation) -> Program:
    """Defines log_threshold. A zero prior or an infinite loss makes it a limit, given as is."""
    assert now.log_threshold is not None
    if now.priors.all() and np.isfinite(now.loss).all():
        return program.then(_THRESHOLD, prior=now.priors, loss=now.loss)
    return program.then(log_threshold=now.log_threshold)


def rule_program(now: Situation) -> Program:
    program, risks = _with_posteriors(now).then(loss=now.loss), now.why.risks
    results = ["posterior", "risk", "decision"]
    faint = abs(risks.min()) < 1e-280 and (np.abs(risks) < 1e-280).sum() > 1
    if np.isfinite(now.loss).all() and not faint:
        return program.then(_RISK, least("risk"), results=results)
    program = program.then(_INFINITE_RISK, possible=now.belief.possible[:, 0], results=results)
    if np.isinf(risks).all():
        return program.then(_EXPOSURE, _IN_LOGS, _THEN_FINITE, least("score"))
    return program.then(_REGRET, _IN_LOGS, _ONLY_SAFE) if faint else program.then(least("risk"))


def map_program(now: Situation) -> Program:
    results = ["posterior", "joint", "log_joint", "decision"]
    return _with_posteriors(now).then(_FORMS, least("-posterior"), results=results)


def _with_posteriors(now: Situation) -> Program:
    program = with_likelihoods(now).then(LOG_PRIOR, prior=now.priors)
    if now.belief.unexplained:
        return program.then(_PRIORS_STAND_IN, _POSTERIOR, possible=now.belief.possible[:, 0])
    return program.then(_JOINT, _POSTERIOR)
