import pickle
from importlib import resources

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from bdr_workbench import BayesClassifier
from bdr_workbench.errors import InputError
from bdr_workbench.theory.families import FAMILIES

X, Y = load_iris(return_X_y=True)


@pytest.fixture
def penguins():
    with (resources.files("bdr_workbench.data") / "penguins.csv").open() as file:
        frame = pd.read_csv(file)
    return frame, frame.pop("species")


@pytest.mark.parametrize("model", [None, *FAMILIES])
def test_it_is_a_scikit_learn_estimator(model):
    results = check_estimator(BayesClassifier(model), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_the_shared_model_agrees_with_linear_discriminant_analysis():
    expected = LinearDiscriminantAnalysis(solver="lsqr").fit(X, Y).predict_proba(X)
    assert_allclose(BayesClassifier("gaussian-shared").fit(X, Y).predict_proba(X), expected)


def test_the_loss_has_a_row_per_true_class_in_the_order_of_classes():
    loss = np.array([[0, 1, 1], [50, 0, 2], [1, 3, 0]])
    rule = BayesClassifier(loss=loss).fit(X, np.array([10, 2, 1])[Y])
    assert rule.classes_.tolist() == [1, 2, 10]
    assert_allclose(rule.conditional_risk(X), rule.predict_proba(X) @ loss)
    assert (rule.predict(X) == rule.classes_[(rule.predict_proba(X) @ loss).argmin(axis=1)]).all()


def test_reject_is_chosen_where_no_class_is_sure_enough():
    rule = BayesClassifier(reject=0.1).fit(X, Y)
    doubtful = rule.predict_proba(X).max(axis=1) < 0.9
    assert doubtful.any() and ((rule.predict(X) == "reject") == doubtful).all()
    assert rule.score(X, Y) == (~doubtful & (rule.predict_proba(X).argmax(axis=1) == Y)).mean()


def test_a_frame_with_text_and_gaps_works_however_it_is_typed(penguins):
    frame, species = penguins
    rule = pickle.loads(pickle.dumps(BayesClassifier().fit(frame, species)))
    assert rule.score(frame, species) > 0.98
    typed = frame.convert_dtypes(), frame.astype({"sex": "category"}), frame.to_numpy().tolist()
    for other in typed:
        posteriors = BayesClassifier().fit(other, species).predict_proba(other)
        assert_allclose(posteriors, rule.predict_proba(frame))


def test_an_unknown_category_says_nothing(penguins):
    frame, species = penguins
    rule = BayesClassifier().fit(frame, species)
    unknown, missing = frame.assign(island="Atlantis"), frame.assign(island=None)
    assert_allclose(rule.predict_proba(unknown), rule.predict_proba(missing))


def test_a_true_or_false_column_is_a_table():
    frame = pd.DataFrame({"free": [True] * 6 + [False] * 4 + [True] + [False] * 9})
    rule = BayesClassifier().fit(frame, ["spam"] * 10 + ["ham"] * 10)
    assert rule.predict_proba(frame)[0, 1] == pytest.approx(6 / 7)


def test_it_works_in_a_pipeline_under_a_grid_search():
    pipeline = make_pipeline(StandardScaler(), BayesClassifier())
    models = {"bayesclassifier__model": ["gaussian-identity", "gaussian-shared"]}
    search = GridSearchCV(pipeline, models).fit(X, Y)
    assert search.best_estimator_[-1].model == "gaussian-shared"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"model": "forest"}, "no model"),
        ({"priors": [0, 0, 0]}, "all zero"),
        ({"loss": [[0, 1], [1, 0]]}, "3 × 3"),
        ({"reject": "dear"}, "number"),
        ({"unbiased": "no"}, "must be"),
    ],
)
def test_bad_settings_name_the_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        BayesClassifier(**settings).fit(X, Y)


def test_an_infinite_feature_is_refused():
    with pytest.raises(ValueError, match="infinity"):
        BayesClassifier().fit(X, Y).predict(np.full((1, 4), np.inf))


def test_one_class_is_refused():
    with pytest.raises(InputError, match="one class"):
        BayesClassifier().fit(X[:50], Y[:50])


def test_a_series_gets_the_advice_to_reshape():
    with pytest.raises(ValueError, match="2-dimensional"):
        BayesClassifier().fit(pd.Series(X[:, 0]), Y)


def test_rows_of_a_group_are_decided_together_and_count_the_prior_once():
    rule = BayesClassifier("exponential", priors=[0.8, 0.2]).fit(
        [[0.5], [1.5], [0.25], [0.75]], [0, 0, 1, 1]
    )
    gaps, days = np.repeat([0.55, 0.56], 10)[:, None], np.repeat(["Tue", "Mon"], 10)
    assert rule.predict(gaps, groups=days).tolist() == [1] * 10 + [0] * 10  # T = 0.5545
    assert not rule.predict(gaps).any()
    with pytest.raises(InputError, match="each of the 20 rows"):
        rule.predict(gaps, groups=days[1:])


@pytest.mark.parametrize("rows", [list("cab"), None])
def test_priors_and_losses_that_name_their_classes_are_matched_by_name(rows):
    X, y = np.random.default_rng(0).normal(size=(30, 2)), np.array(list("abc") * 10)
    cells = [[0, 1, 9, 50], [2, 0, 8, 3], [4, 5, 7, 0]]
    loss = pd.DataFrame(cells, index=rows, columns=["c", "a", "refer", "b"])
    for priors in (pd.Series([5, 2, 3], index=list("cab")), {"c": 5, "a": 2, "b": 3}):
        rule = BayesClassifier(priors=priors, loss=loss).fit(X, y)
        assert rule.priors_ == pytest.approx([0.2, 0.3, 0.5])
    assert rule.loss_.tolist() == [[0, 3, 2, 8], [5, 0, 4, 7], [1, 50, 0, 9]]
    assert rule.actions_.tolist() == ["a", "b", "c", "refer"]
    with pytest.raises(ValueError, match="do not name “c”"):
        BayesClassifier(priors={"a": 1, "b": 1, "z": 1}).fit(X, y)
