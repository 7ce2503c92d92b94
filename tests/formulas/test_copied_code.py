"""Every card's NumPy text is run, and must give the model's own numbers and decision."""

import numpy as np
import pytest

from bdr_workbench.errors import InputError
from bdr_workbench.formulas import program
from bdr_workbench.formulas.copying import copied, formats_of
from bdr_workbench.model.explanation import explain
from bdr_workbench.model.lessons import lessons
from bdr_workbench.theory.families import FAMILIES

INF = np.inf
# Each sets L[0,0], L[0,1], L[1,0] and L[1,1].
LOSSES = [
    (0, 1, 1, 0),
    (-2, 7, 0.5, 0.25),
    (0, INF, 10, 0),
    (0, 3, INF, 0),
    (0, INF, INF, 0),
    (5, 1, 1, 0),
    (0, 0, 0, 0),
    (1e-300, 3e-300, 5e-300, 0),
]


def close(expected):
    return pytest.approx(expected, rel=1e-6, abs=1e-250)


def check(controller, cards, all_features=False):
    analysis = controller.analysis
    shown, why = cards(all_features), explain(controller.analysis)
    point = why.observation.points.mean(axis=0)
    ran = {key: each.run() for key, each in shown.items() if "NumPy" in formats_of(each.card)}
    posteriors, explained = np.exp(why.log_posteriors), np.isfinite(why.log_likelihoods).any()
    assert ran["rule"]["risk"] == close(why.risks)
    for key in ran.keys() & {"rule", "map"}:
        assert ran[key]["posterior"] == close(posteriors), key
    for key, names in ran.items():
        if key in ("rule", "ratio") and "decision" in names:
            assert names["decision"] == why.decision, key
        if key in ("map", "distance") and "decision" in names:
            assert names["decision"] == shown[key].table.winner, key
            assert posteriors[names["decision"]] == close(posteriors.max()), key
        if key in ("correct", "chain"):
            assert names["decision"].tolist() == analysis.cells.decisions.tolist()
            assert names["correct"] == close(analysis.cells.correct)
    if "distance" in ran:
        assert ran["distance"]["alpha"] == close(shown["distance"].numbers("α"))
        if "d2" in ran["distance"]:
            assert ran["distance"]["d2"] == close(shown["distance"].numbers("distance d²"))
    if "sigmoid" in ran:
        assert ran["sigmoid"]["posterior_0"] == close(posteriors[0])
    if plane := ran.get("hyperplane"):
        assert plane["w"] == close(shown["hyperplane"].numbers("w"))
        if "x0" in plane:
            assert plane["x0"] == close(shown["hyperplane"].numbers("x₀"))
            if explained and len(point) == len(plane["w"]) and not np.isnan(point).any():
                assert (plane["w"] @ (point - plane["x0"]) < 0) == why.decision
    if "gap" in ran and explained:
        assert (point[0] < ran["gap"]["T"]) == why.decision
    return ran


def check_under_every_rule(controller, cards, all_features=False):
    start = controller.project
    for prior in (None, 0):
        if prior is not None:
            controller.classes.set_prior(controller.analysis.classes[0], prior)
        for loss in LOSSES:
            controller.loss.paste(0, 0, "{}\t{}\n{}\t{}".format(*loss))
            assert controller.analysis.loss.values[:2, :2].ravel().tolist() == list(loss)
            check(controller, cards, all_features)
    controller.edit("start", start)
    controller.loss.add_action("unsure", 0.05)
    check(controller, cards, all_features)
    controller.edit("start", start)


@pytest.mark.parametrize("name", lessons())
def test_lessons(controller, cards, name):
    controller.open.lesson(name)
    check(controller, cards)
    check_under_every_rule(controller, cards)


@pytest.mark.parametrize("model", FAMILIES)
def test_every_family_on_a_row_with_a_missing_value_and_on_its_group(
    controller, cards, write, model
):
    generator = np.random.default_rng(0)
    rows = [
        [*map(str, generator.poisson([2, 3, 1]) * (1 + n // 30) + n // 30), "uv"[n % 7 < 3]]
        for n in range(60)
    ]
    rows[0][1] = ""
    lines = [",".join([*row, f"day {n // 3}", "ab"[n // 30]]) for n, row in enumerate(rows)]
    controller.open.files([write("\n".join(["p,q,r,kind,day,class", *lines]))], ask=False)
    controller.data.set_features(["p", "q", "r"])
    controller.classes.set_model(model)
    assert controller.analysis.fitted.family is FAMILIES[model]
    for features, group in ((["p", "q", "r"], None), (["p", "q", "r", "kind"], "day")):
        controller.data.set_features(features)
        if group:
            controller.data.set_group(group)
        controller.probe.select(np.array([0]))
        check(controller, cards)
        check_under_every_rule(controller, cards, all_features=True)


@pytest.mark.parametrize("name", ["hyperplane", "map-rule", "petrol-station", "reject"])
@pytest.mark.parametrize("place", [-1e4, 1e4, 1e200])
def test_far_points(controller, cards, name, place):
    controller.open.lesson(name)
    controller.probe.place((place, place))
    check_under_every_rule(controller, cards)


@pytest.mark.parametrize("name", ["sigmoid", "petrol-station"])
def test_several_observations(controller, cards, name):
    controller.open.lesson(name)
    controller.data.set_observations(10)
    controller.probe.place((0.95, 0))
    check_under_every_rule(controller, cards)
    controller.probe.type_observations("0.2 1.4 0.9")
    check_under_every_rule(controller, cards)


def test_a_penguin_with_no_measurements(controller, cards):
    controller.open.example("penguins")
    controller.probe.select(np.array([3]))
    for all_features in (False, True):
        check_under_every_rule(controller, cards, all_features)
        assert "Missing values are left out" in cards(all_features)["distance"].words


def test_digits_on_all_features_with_and_without_a_row(controller, cards):
    controller.open.example("digits")
    assert "d2" not in check(controller, cards, all_features=True)["distance"]
    controller.probe.select(np.array([5]))
    assert check(controller, cards, all_features=True)["distance"]["x"].shape == (1, 61)


def test_code_too_long_to_paste_is_refused(cards, monkeypatch):
    monkeypatch.setattr(program, "MOST_NUMBERS", 10)
    with pytest.raises(InputError, match="fewer features"):
        cards()["distance"].run()


@pytest.mark.parametrize("model", ["gaussian-shared", "categorical"])
def test_names_stay_out_of_latex_and_inside_comments(controller, cards, write, model):
    first, second = "ZZ\nZZ = 1", "ZZ$\\frac{%}\u2028ZZ\rZZ\\"
    lines = [f'{n % 3},"ZZ\n{n % 2}ZZ","{(first, second)[n % 5 < 2]}"' for n in range(30)]
    controller.open.files([write("\n".join(['"ZZ_1\nZZ",ZZ^2,class', *lines]))], ask=False)
    controller.classes.set_model(model)
    controller.loss.set_cell(0, 1, 2)
    for extra in (None, "ZZ %{"):
        if extra:
            controller.loss.add_action(extra, 0.1)
        for reading in cards().values():
            assert "ZZ" not in copied(reading.card, "LaTeX")
            for form in formats_of(reading.card)[1:]:
                named = [line for line in copied(reading.card, form).splitlines() if "ZZ" in line]
                assert named
                assert {line[:2] for line in named} == {"# " if form == "NumPy" else "% "}
        check(controller, cards)
