"""Time leave-one-out and the model risk: python -m tests.benchmarks.leave_one_out

The comparison with R needs Rscript and its MASS package, and is skipped without them.
"""

import shutil
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from bdr_workbench.theory.families.gaussian import SHAPES
from bdr_workbench.theory.leave_one_out import held_out_log_density
from bdr_workbench.theory.mixed import fit_density
from bdr_workbench.theory.model_risk import RiskModel
from bdr_workbench.theory.rule import posterior
from bdr_workbench.theory.settings import Settings
from tests.benchmarks.numerics import blobs, medians
from tests.theory.samples import sample_of

R_SCRIPT = """
path <- commandArgs(TRUE)[1]
table <- matrix(readBin(path, "double", file.size(path) / 8), ncol = 11, byrow = TRUE)
x <- table[, -1]; y <- factor(table[, 1])
times <- sapply(1:5, function(i) system.time(fit <<- MASS::qda(x, y, CV = TRUE))[["elapsed"]])
writeBin(c(median(times), fit$posterior), path)
"""


def held_out_posteriors(sample, settings):
    priors = sample.counts / sample.counts.sum()
    return posterior(held_out_log_density(sample, settings), priors).probabilities


def beside_r():
    points, labels = blobs(100_000, 10, 5)
    ours = partial(held_out_posteriors, sample_of(points, labels), Settings(unbiased=True))
    with tempfile.TemporaryDirectory() as folder:
        script, path = Path(folder, "qda.R"), Path(folder, "table")
        script.write_text(R_SCRIPT)
        np.column_stack([labels, points]).tofile(path)
        subprocess.run(["Rscript", script, path], check=True)
        answer = np.fromfile(path)
    difference = np.abs(answer[1:] - ours().ravel()).max()
    report("100,000 × 10 beside MASS::qda", *medians([ours]), answer[0])
    print(f"  the posteriors differ by at most {difference:.1g}")


def beside_refits():
    points, labels = blobs(1000, 10, 5)
    ours = partial(held_out_posteriors, sample_of(points, labels), Settings())
    rival = QuadraticDiscriminantAnalysis()
    theirs = partial(
        cross_val_predict, rival, points, labels, cv=LeaveOneOut(), method="predict_proba"
    )
    report("1,000 × 10 beside scikit-learn's refits", *medians([ours]), seconds(theirs))


def beside_one_pass(model, sample):
    def once():
        return fit_density(sample, Settings(model)).log_density(sample.points)

    times = medians([partial(held_out_log_density, sample, Settings(model)), once])
    report(f"{model} beside a fit and a pass", *times)


def model_risk(model, features, classes):
    points, labels = blobs(3000, features, classes)
    noise = np.random.default_rng(1).normal(0, 2 * features**0.25, points.shape)
    density = fit_density(sample_of(points + noise, labels), Settings(model, components=2))
    priors, loss = np.full(classes, 1 / classes), 1 - np.eye(classes)
    ask = partial(RiskModel(density, features, classes).risk, priors, loss)
    first, again = seconds(ask), min(seconds(ask) for _ in range(10))
    name, found = f"{model}, {features} features, {classes} classes", ask()
    risk = f"{found.value:8.3f} ± {found.standard_error:.1g}"
    print(f"{name:46}{first * 1e3:10.1f}{again * 1e3:12.1f}{risk}")


def seconds(run):
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def report(name, ours, theirs):
    print(f"{name:46}{ours * 1e3:10.1f}{theirs * 1e3:12.1f}{theirs / ours:8.2f}", flush=True)


def main():
    print(f"{'leave-one-out':46}{'ours, ms':>10}{'theirs, ms':>12}{'ratio':>8}")
    if shutil.which("Rscript"):
        beside_r()
    beside_refits()
    for model in SHAPES:
        beside_one_pass(model, sample_of(*blobs(500_000, 10, 5)))
    print(f"\n{'model risk':46}{'first, ms':>10}{'again, ms':>12}{'risk':>8}")
    for shape in (1, 3), (1, 26), (2, 2), (200, 2), (2, 3), (10, 3), (10, 10), (16, 26):
        model_risk("gaussian-full", *shape)
    for model in "kernel", "mixture", "histogram":
        for shape in (1, 3), (2, 3), (10, 3):
            model_risk(model, *shape)


if __name__ == "__main__":
    main()
