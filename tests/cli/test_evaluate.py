import pytest
from scipy import stats


def test_leave_one_out_on_iris_has_the_published_confusion(answer, iris_file):
    report = answer(
        "evaluate", iris_file, "--leave-one-out", "--unbiased", "--positive", "versicolor"
    )
    assert (report["method"], report["confusion"]) == (
        "leave-one-out",
        [[50, 0, 0], [0, 47, 3], [0, 1, 49]],
    )
    assert report["risk_interval"] == pytest.approx(
        stats.binomtest(4, 150).proportion_ci(method="wilson")
    )
    assert (report["training_risk"], report["positive"]["precision"]) == (0.02, 47 / 48)
    assert 0 < report["model_risk"]["standard_error"] < 5e-4


def test_two_gaussians_have_an_exact_model_risk_and_neighbours_have_none(answer, write):
    path = write("x,class\n-1.5,a\n0.5,a\n0.5,b\n2.5,b")
    report = answer("evaluate", path, "--training")
    assert report["model_risk"]["value"] == pytest.approx(stats.norm.cdf(-1))
    assert (report["model_risk"]["standard_error"], report["separation"]["d_prime"]) == (
        0,
        pytest.approx(2),
    )
    assert answer("evaluate", path, "--model", "nearest-neighbor")["model_risk"] is None


def test_a_project_keeps_its_validation(answer, write, tmp_path):
    from bdr_workbench.cli import main

    lines = [f"p{row // 4},{row * 7 % 11 / 3},{'ab'[row % 2]}" for row in range(40)]
    path, project = write("\n".join(["patient,x,class", *lines])), tmp_path / "kept.bdr"
    options = ["--hold-out", "20%", "--seed", "4", "--fold-by", "patient"]
    assert main(["save", str(path), *options, "-o", str(project)]) == 0
    direct, saved = answer("evaluate", path, *options), answer("evaluate", project)
    assert (saved["method"], saved["rows"], saved["log_loss"]) == (
        "20% hold-out",
        8,
        direct["log_loss"],
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--hold-out", "30"], "between 0 and 1"),
        (["--seed", "-1"], "seed must be"),
        (["--positive", "rose"], "no class “rose”"),
        (["--fold-by", "species"], "The label cannot"),
        (["--folds", "151"], "from 2 to 150"),
    ],
)
def test_bad_validation_options_are_explained(refusal, iris_file, options, cause):
    assert cause in refusal("evaluate", iris_file, *options)


def test_a_setting_that_the_model_lacks_is_pointed_out(answer, iris_file):
    notes = answer("evaluate", iris_file, "--training", "--k", "3", "--unbiased")["notes"]
    assert [note for note in notes if "--" in note] == [
        "--k does not apply to the model gaussian-full, and was not used."
    ]
