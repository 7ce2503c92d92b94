"""The code behind the Gaussian cards."""

from dataclasses import replace

import numpy as np

from bdr_workbench.formulas.evidence import GaussianPart
from bdr_workbench.formulas.program import Program, Step, numbered
from bdr_workbench.theory.rule import is_zero

LOG_PRIOR = Step(
    """
    with np.errstate(divide="ignore"):
        log_prior = np.log(prior)
    """,
    "log_prior = log(prior);",
)
_FROM_VARIANCES = Step(
    "Sigma = [np.diag(row) for row in variances]",
    "Sigma = cellfun(@diag, num2cell(variances, 2), 'UniformOutput', false);",
)
_SHARE = Step(
    "Sigma = [Sigma[0]] * len(mu)  # shared by all classes",
    "Sigma = repmat(Sigma(1), 1, size(mu, 1));  % shared by all classes",
)
_AT_POINTS = Step(
    """
    d2, log_norm = np.zeros(len(mu)), np.zeros(len(mu))
    for j in range(len(mu)):
        for point in x:
            seen = ~np.isnan(point)  # a missing feature is marginalised out
            offset, S = (point - mu[j])[seen], Sigma[j][np.ix_(seen, seen)]
            d2[j] += offset @ np.linalg.solve(S, offset)
            log_norm[j] += np.linalg.slogdet(2 * np.pi * S)[1]
    """,
    """
    d2 = zeros(1, size(mu, 1)); log_norm = d2;
    for j = 1:size(mu, 1)
        for k = 1:size(x, 1)
            seen = ~isnan(x(k, :));  % a missing feature is marginalised out
            offset = x(k, seen) - mu(j, seen); R = chol(Sigma{j}(seen, seen));
            d2(j) = d2(j) + sum((offset / R) .^ 2);
            log_norm(j) = log_norm(j) + sum(log(2 * pi * diag(R) .^ 2));
        end
    end
    """,
)
_NORMALISERS = Step(
    "log_norm = np.array([np.linalg.slogdet(2 * np.pi * S)[1] for S in Sigma])",
    "log_norm = cellfun(@(S) sum(log(2 * pi * diag(chol(S)) .^ 2)), Sigma(:)');",
)
SIGMOID = Step(
    """
    z = (d2[0] - d2[1] + alpha[0] - alpha[1]) / 2
    posterior_0 = np.exp(-np.logaddexp(0, z))  # 1 / (1 + exp(z)), with no overflow
    """,
    """
    z = (d2(1) - d2(2) + alpha(1) - alpha(2)) / 2;
    posterior_0 = 1 / (1 + exp(z));
    """,
)
NORMAL = Step(
    "w = n * np.linalg.solve(Sigma[0], mu[0] - mu[1])",
    "w = n * (mu(1, :) - mu(2, :)) / Sigma{1};",
)
OFFSET = Step(
    """
    c = w @ (mu[0] + mu[1]) / 2 - log_threshold
    x0 = c * w / (w @ w)
    """,
    """
    c = w * (mu(1, :) + mu(2, :))' / 2 - log_threshold;
    x0 = c * w / (w * w');
    """,
)


def with_parameters(program: Program, part: GaussianPart) -> Program:
    """Defines mu and Sigma."""
    covariances = part.density.covariances[: 1 if part.shared else None]
    values = np.array([covariance.values for covariance in covariances])
    program = replace(program, legend=(*program.legend, numbered("Features", part.names)))
    if covariances[0].independent:
        program = program.then(_FROM_VARIANCES, mu=part.means, variances=values)
    else:
        program = program.then(mu=part.means, Sigma=values)
    return program.then(_SHARE) if part.shared else program


def with_terms(program: Program, part: GaussianPart) -> Program:
    """Defines log_norm and, at a point, d2."""
    program = with_parameters(program, part)
    if not len(part.points):
        return program.then(_NORMALISERS)
    if np.isinf(part.terms[0]).any():  # a distance that overflows has no digits to work out
        return program.then(d2=part.terms[0], log_norm=part.terms[1])
    return program.then(_AT_POINTS, x=part.points)


def with_alphas(program: Program, part: GaussianPart) -> Program:
    """Defines alpha as the card shows it, from prior."""
    program, terms = with_terms(program, part), "-2 * log_prior"
    if not part.shared:
        terms = "log_norm - 2 * log_prior"
    if part.categories and len(part.points):
        logs = part.categories.log_density[:, 0]
        program = program.then(log_categories=np.where(is_zero(logs), -np.inf, logs))
        terms += " - 2 * log_categories"
    return program.then(LOG_PRIOR, Step(f"alpha = {terms}", f"alpha = {terms};"))
