import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bdr_workbench.datasets import import_files
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.fit_checks import distance_quantiles, histograms
from bdr_workbench.model.folds import folds_of, plan_of, with_fold_by
from bdr_workbench.model.held_out import TooSlow
from bdr_workbench.model.learning import learning_curve
from bdr_workbench.model.operating import loss_at, path_of
from bdr_workbench.model.performance import performance_of
from bdr_workbench.model.priors import Priors
from bdr_workbench.model.project import Project, Structure
from bdr_workbench.model.validation import Validation
from bdr_workbench.theory.loss import LossMatrix
from bdr_workbench.theory.settings import Settings


@pytest.fixture
def analyse(write):
    def make(columns, validation=None, fold_by=None, **choices):
        lines = [",".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)]]
        project = Project.of(import_files(write("\n".join(lines)), label="class"))
        project = replace(project, validation=validation or Validation(), **choices)
        return Analysis(with_fold_by(project, fold_by) if fold_by else project)

    return make


@pytest.fixture
def overlapping():
    """Classes of 25, 12 and 8 rows, so close that priors matter."""
    labels = np.repeat([0, 1, 2], [25, 12, 8])
    points = np.random.default_rng(1).normal(0.7 * labels[:, None], size=(45, 2)) * [1, 50]
    return points, labels, {"x": points[:, 0], "y": points[:, 1], "class": labels}


def folds(analysis):
    return list(folds_of(analysis, plan_of(analysis)))


@pytest.mark.parametrize("priors", ["sample", "equal", [0.2, 0.3, 0.5]])
@pytest.mark.parametrize("method", ["leave-one-out", "folds", "hold-out"])
def test_held_out_scores_equal_true_refits_with_their_own_priors(
    analyse, overlapping, reference_posteriors, method, priors
):
    points, labels, columns = overlapping
    loss = LossMatrix.of([[0, 1, 2, 0.6], [3, 0, 1, 0.6], [1, 1, 0, 0.6]], "012", ["reject"])
    analysis = analyse(columns, Validation(method), priors=Priors.named(priors, "012"), loss=loss)
    fixed = None if priors == "sample" else analysis.priors
    chances = np.vstack(
        [
            reference_posteriors(points[fold.fitted_rows], labels[fold.fitted_rows], points, fixed)[
                fold.judged_cases
            ]
            for fold in folds(analysis)
        ]
    )
    truth = labels[np.concatenate([fold.judged_cases for fold in folds(analysis)])]
    weights = None if fixed is None else (fixed / np.bincount(truth))[truth]
    found, decisions = performance_of(analysis), (chances @ loss.values).argmin(axis=1)
    assert np.array_equal(found.decisions, decisions)
    assert found.risk == pytest.approx(np.average(loss.values[truth, decisions], weights=weights))
    assert found.map_risk == pytest.approx(
        np.average(loss.values[truth, chances.argmax(1)], weights=weights)
    )
    assert found.log_loss_and_brier[0] == pytest.approx(
        metrics.log_loss(truth, chances, sample_weight=weights)
    )
    assert found.roc.area == pytest.approx(metrics.roc_auc_score(truth == 2, chances[:, 2]))
    assert found.reject_rate == np.mean(decisions == 3) > 0
    assert found.class_errors["1"] == np.isin(decisions[truth == 1], [0, 2]).mean()


def test_scaling_is_fitted_inside_each_fold(analyse, overlapping):
    points, labels, columns = overlapping
    points[0, 0] = 1e3  # it would shrink the first feature for every fold that knew of it
    analysis = analyse(columns, settings=Settings("nearest-neighbor", k=1, metric="standardized"))
    rule = make_pipeline(StandardScaler(), KNeighborsClassifier(1))
    expected = [
        rule.fit(points[fold.fitted_rows], labels[fold.fitted_rows]).predict(
            points[fold.judged_cases]
        )
        for fold in folds(analysis)
    ]
    assert np.array_equal(performance_of(analysis).decisions, np.concatenate(expected))


@pytest.mark.parametrize(
    "model", ["gaussian-full", "histogram", "kernel", "mixture", "nearest-neighbor"]
)
def test_no_held_out_row_affects_the_others_of_its_fold(analyse, overlapping, model):
    points, _, columns = overlapping
    before = performance_of(analyse(columns, Validation(folds=2), settings=Settings(model))).trial
    points[before.cases[:10]] *= 30
    after = performance_of(analyse(columns, Validation(folds=2), settings=Settings(model))).trial
    assert np.array_equal(after.log_density[:, 10:23], before.log_density[:, 10:23])
    assert not np.array_equal(after.log_density[:, 23:], before.log_density[:, 23:])


def test_folds_are_stratified_seeded_and_cover_every_row_once(analyse, overlapping):
    _, labels, columns = overlapping
    first, again, other = (folds(analyse(columns, Validation(seed=seed))) for seed in (1, 1, 2))
    assert (sum(~fold.fitted_rows for fold in first) == 1).all()
    assert np.ptp([np.bincount(labels[fold.judged_cases]) for fold in first], axis=0).max() == 1
    assert (
        first[0].judged_cases.tolist()
        == again[0].judged_cases.tolist()
        != other[0].judged_cases.tolist()
    )
    (held,) = folds(analyse(columns, Validation("hold-out", held_share=0.25)))
    assert np.bincount(labels[held.judged_cases]).tolist() == [6, 3, 2]


@pytest.fixture
def speakers():
    """The feature tells the speaker, and nothing else tells the class."""
    generator, speaker = np.random.default_rng(0), np.tile(np.arange(40), 5)
    values = generator.normal(size=40)[speaker] + generator.normal(0, 1e-5, 200)
    return {"speaker": [f"s{each}" for each in speaker], "x": values, "class": speaker % 2}


@pytest.mark.parametrize("method", ["folds", "hold-out", "leave-one-out"])
def test_speakers_stay_whole(analyse, speakers, method):
    chosen = {"validation": Validation(method), "settings": Settings("nearest-neighbor", k=1)}
    assert performance_of(analyse(speakers, **chosen)).risk < 0.05
    kept = analyse(speakers, fold_by="speaker", **chosen)
    grouped = analyse(speakers, structure=Structure(group="speaker"), **chosen)
    for analysis in (kept, grouped):
        assert analysis.dataset.feature_names == ["x"]
        assert performance_of(analysis).risk > 0.25
        assert all(
            np.ptp(1 * fold.fitted_rows.reshape(5, 40), axis=0).max() == 0
            for fold in folds(analysis)
        )


def test_decisions_that_span_speakers_are_explained(analyse, speakers):
    analysis = analyse(speakers, fold_by="speaker", structure=Structure(observations=2))
    with pytest.raises(InputError, match="differ in “speaker”"):
        performance_of(analysis)


def test_a_sequence_is_split_in_time_with_no_shared_state(analyse):
    states = {"class": np.random.default_rng(0).choice(["sun", "rain"], 102)}
    second = folds(analyse(states, structure=Structure(order=2)))[1]
    assert second.judged_cases.tolist() == list(range(20, 40))
    assert np.flatnonzero(~second.fitted_rows).tolist() == list(range(20, 42))
    (last,) = folds(analyse(states, Validation("hold-out"), structure=Structure(order=2)))
    assert last.judged_cases.tolist() == list(range(70, 100))


@pytest.mark.parametrize("method", ["folds", "leave-one-out"])
def test_a_class_of_one_row_is_an_error_in_its_own_fold(analyse, method):
    columns = {"x": [1.1, 1.4, 0.8, 1.2, 5.1, 5.5, 4.9, 5.3, 20.5], "class": "aaaabbbbc"}
    found = performance_of(analyse(columns, Validation(method, folds=3)))
    assert (found.scores.rows, found.class_errors["c"]) == (9, 1)
    assert "Too few rows of “c”" in found.notes[0]
    assert found.log_loss_and_brier[0] == np.inf


def test_where_no_class_explains_a_row_the_refits_own_priors_decide(analyse):
    columns = {"word": ["u", "u", "u", "v", "v", "w"], "class": "aabbba"}
    settings = Settings("joint-table", smoothing=0)
    found = performance_of(analyse(columns, Validation("leave-one-out"), settings=settings))
    assert found.decisions[5] == 1  # without that row, b leads by 3 to 2


def test_a_slow_leave_one_out_is_refused_only_by_the_impatient(analyse, overlapping):
    analysis = analyse(overlapping[2], Validation("leave-one-out"), settings=Settings("histogram"))
    with pytest.raises(TooSlow, match="45 refits"):
        performance_of(analysis, patience=0)
    assert performance_of(analysis).scores.rows == 45


def test_refits_outlast_loss_and_prior_edits_but_not_their_densities(analyse, overlapping):
    analysis = analyse(overlapping[2])
    edited = analysis.following(replace(analysis.project, priors=Priors("equal")))
    assert performance_of(edited).trial is performance_of(analysis).trial
    trial = weakref.ref(performance_of(analysis).trial)
    del analysis, edited
    gc.collect()
    assert trial() is None


def test_the_learning_curve_falls_to_the_bayes_error(analyse):
    labels = np.arange(4000) % 2
    points = np.random.default_rng(0).normal(labels[:, None], size=(4000, 4))
    curve = learning_curve(analyse({**dict(zip("wxyz", points.T, strict=True)), "class": labels}))
    assert curve[-1] == pytest.approx([3200, stats.norm.cdf(-1), stats.norm.cdf(-1)], abs=0.015)
    assert curve[0, 1] > curve[-1, 1] + 0.03 > curve[0, 2] + 0.03


def test_the_fit_checks_agree_with_scipy(controller, iris):
    points, labels = iris
    own = points[labels == 1]
    offsets = own - own.mean(axis=0)
    squares = (offsets @ np.linalg.inv(np.cov(own.T, bias=True)) * offsets).sum(axis=1)
    expected = stats.chi(4).ppf((np.arange(50) + 0.5) / 50), np.sort(squares) ** 0.5
    assert distance_quantiles(controller.analysis)[1] == pytest.approx(np.column_stack(expected))
    controller.validation.set("feature", feature="sepal width")
    found = histograms(controller.analysis)
    assert found.heights[1] == pytest.approx(np.histogram(own[:, 1], found.edges, density=True)[0])
    assert found.expected[1] == pytest.approx(
        stats.norm(*stats.norm.fit(own[:, 1])).pdf(found.places)
    )


@pytest.mark.parametrize("refer", [0.9, np.inf])
def test_the_loss_for_a_point_of_the_path_puts_the_rule_there(analyse, overlapping, refer):
    values = [[0, 1, 2, refer], [3, -1, 1, refer], [1, 5, 0.25, refer]]
    analysis = analyse(overlapping[2], loss=LossMatrix.of(values, "012", ["refer"]))
    found = performance_of(analysis)
    assert len(path_of(found).reachable) > 3
    for point in path_of(found).reachable:
        loss = LossMatrix.of(loss_at(found, point), "012", ["refer"])
        moved = performance_of(analysis.following(analysis.with_loss(loss))).outcomes
        assert loss.cells[:2] == analysis.loss.cells[:2]
        assert [1 - moved.specificity, moved.sensitivity] == pytest.approx(
            path_of(found).points[point]
        )
