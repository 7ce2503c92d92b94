"""The learning curve: the risk of fits to fewer and fewer of each fold's rows."""

from collections.abc import Iterator

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.folds import Fold, Plan, even_picks, folds_of, plan_of, stratified_order
from bdr_workbench.model.held_out import Trial, refitted
from bdr_workbench.model.performance import Performance
from bdr_workbench.progress import Progress, unwatched

_SIZES = 8
_FEWEST_EACH = 3  # cases of each class, on average, in the smallest fit
_MOST_JUDGED = 4000  # in one fold


def learning_curve(analysis: Analysis, progress: Progress = unwatched) -> Floats:
    """Size × (cases fitted to, risk on held-out cases, risk on the fitted ones)."""
    plan = plan_of(analysis, "folds")
    trials = analysis.fitted.memo.get(
        "learning", plan, lambda: list(_fits(analysis, plan, progress))
    )
    risks = [
        [size, *(Performance(analysis, plan, each).risk for each in pair)] for size, *pair in trials
    ]
    return np.array(risks).reshape(-1, 3)


def _fits(analysis: Analysis, plan: Plan, progress: Progress) -> Iterator[tuple[int, Trial, Trial]]:
    cases, folds = analysis.data.cases["training"], list(folds_of(analysis, plan))
    case_of = np.arange(len(cases.members)) if cases.group_of is None else cases.group_of
    pools = [np.setdiff1d(case_of[fold.fitted_rows], [-1]) for fold in folds]
    pools = [pool[stratified_order(cases.rows.labels[pool], plan.seed)] for pool in pools]
    most = min(map(len, pools))
    if not most:
        raise InputError("A fold leaves no rows to fit to. Use more folds.")
    fewest = min(max(_FEWEST_EACH * len(analysis.classes), most // 100), most)
    sizes = np.unique(np.geomspace(fewest, most, _SIZES).round().astype(int)).tolist()
    for step, size in enumerate(sizes):
        smaller, is_held = [], []
        for fold, pool in zip(folds, pools, strict=True):
            own = pool[even_picks(len(pool), size)]
            held, seen = (
                each[even_picks(len(each), min(len(each), _MOST_JUDGED))]
                for each in (fold.judged_cases, own)
            )
            smaller.append(Fold(np.isin(case_of, own), np.concatenate([held, seen])))
            is_held += [np.ones(len(held), dtype=bool), np.zeros(len(seen), dtype=bool)]

        def report(share: float, _: str, step: int = step) -> None:
            progress((step + share) / len(sizes), "Fitting to fewer rows")

        try:
            trial = refitted(analysis, smaller, len(smaller), report)
        except InputError:
            if size == most:
                raise
            continue  # too few rows for this model
        chosen = np.concatenate(is_held)
        yield size, trial.part(chosen), trial.part(~chosen)
