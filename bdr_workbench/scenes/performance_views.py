"""The views that judge the rule. An objection never fits anything, so it is quick."""

import numpy as np

from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.fit_checks import gaussian_objection
from bdr_workbench.model.folds import folds_of, method_objection, plan_of
from bdr_workbench.model.performance import has_model_risk, nothing_to_judge, positive_of
from bdr_workbench.scenes import fit_plots, roc, score_plots
from bdr_workbench.scenes.plot_kind import PlotKind
from bdr_workbench.theory.curves import Stakes


def _one_sided(analysis: Analysis) -> str | None:
    if objection := nothing_to_judge(analysis):
        return objection
    plan, positive = plan_of(analysis), positive_of(analysis)
    labels = analysis.data.cases[plan.split].rows.labels
    if plan.method == "hold-out":
        labels = labels[next(folds_of(analysis, plan)).judged_cases]
    two_sided = 0 < np.count_nonzero(labels == positive) < len(labels)
    return None if two_sided else roc.one_sided(analysis.classes[positive])


def _no_stakes(analysis: Analysis) -> str | None:
    stakes = Stakes.of(analysis.loss.values, analysis.priors, positive_of(analysis))
    return _one_sided(analysis) or (None if stakes and stakes.are_finite else roc.NO_STAKES)


def _no_rows(analysis: Analysis) -> str | None:
    return None if len(analysis.data.sample.labels) else "There are no rows to compare it with."


def _no_density(analysis: Analysis) -> str | None:
    normalised = analysis.fitted.density.normalised
    return _no_rows(analysis) or (None if normalised else "This model has no density to draw.")


PERFORMANCE_VIEWS = {
    "roc": PlotKind("ROC curve", roc.roc_scene, _one_sided),
    "cost-curve": PlotKind("Cost curve", roc.cost_scene, _one_sided),
    "threshold": PlotKind("Risk against threshold", roc.threshold_scene, _no_stakes),
    "reject-curve": PlotKind(
        "Error against reject rate", score_plots.reject_scene, nothing_to_judge
    ),
    "calibration": PlotKind("Reliability diagram", score_plots.calibration_scene, nothing_to_judge),
    "learning-curve": PlotKind(
        "Learning curve",
        score_plots.learning_scene,
        lambda analysis: method_objection(analysis, "folds"),
    ),
    "confusion": PlotKind("Confusion matrix", score_plots.confusion_scene, nothing_to_judge),
    "model-confusion": PlotKind(
        "Confusion if the model is true",
        score_plots.model_confusion_scene,
        lambda analysis: None if has_model_risk(analysis) else score_plots.NO_MODEL_RISK,
    ),
    "histogram": PlotKind("Density over histogram", fit_plots.histogram_scene, _no_density),
    "q-q": PlotKind(
        "Q-Q plot of distances",
        fit_plots.quantile_scene,
        lambda analysis: _no_rows(analysis) or gaussian_objection(analysis),
    ),
}
