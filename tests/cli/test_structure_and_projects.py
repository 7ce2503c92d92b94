import numpy as np
import pytest
from scipy.stats import expon

from bdr_workbench.cli import main


@pytest.fixture
def days(write):
    """Forty days of six gaps each, the rows of a day scattered through the file."""
    generator = np.random.default_rng(0)
    day = generator.permutation(np.repeat(np.arange(40), 6))
    gaps = generator.exponential(np.where(day < 25, 1.0, 0.5)).round(4)
    lines = [
        f"d{d},{gap},{'failed' if d < 25 else 'worked'}" for d, gap in zip(day, gaps, strict=True)
    ]
    return write("\n".join(["day,gap,class", *lines])), day, gaps


def test_a_group_sums_its_log_densities_and_counts_the_prior_once(answer, days):
    path, day, gaps = days
    scales, confusion = [gaps[day < 25].mean(), gaps[day >= 25].mean()], np.zeros((2, 2), int)
    for each in range(40):
        scores = [expon(scale=scale).logpdf(gaps[day == each]).sum() for scale in scales]
        confusion[int(each >= 25), np.argmax(scores + np.log([25, 15]))] += 1
    options = ["--model", "exponential", "--group", "day"]
    report = answer("evaluate", path, *options, "--training")
    assert (report["rows"], report["confusion"]) == (40, confusion.tolist())
    assert answer("evaluate", path, *options)["rows"] == 40


def test_a_group_of_mixed_classes_is_refused(refusal, write):
    path = write("day,gap,class\nmon,1.5,a\nmon,2.5,b\ntue,0.5,a\ntue,0.7,a")
    assert "“mon” belong to different classes" in refusal("evaluate", path, "--group", "day")


def test_observations_are_taken_in_runs_within_a_class(answer, days):
    report = answer("evaluate", days[0], "--features", "gap", "--observations", 20, "--training")
    assert np.sum(report["confusion"], axis=1).tolist() == [150 // 20, 90 // 20]
    assert "20 rows too few" in report["notes"][-1]


def test_a_gap_breaks_a_sequence(answer, write):
    states = ["a", "a", "b", "", "b", "a", "a", "b", "a"]
    path = write("\n".join(["day,state", *(f"{n + 1},{s}" for n, s in enumerate(states))]))
    report = answer("evaluate", path, "--sequence", "state", "--training")
    assert (report["model"], report["rows"], report["errors"]) == ("joint-table", 6, 2)
    assert answer("inspect", path, "--sequence", "state", "--order", 2)["rows"] == 4


def test_a_second_order_pattern_needs_order_2(answer, write):
    path = write("\n".join(["state", *"aabb" * 25]))
    errors = [answer("evaluate", path, "--sequence", 1, "--order", n)["errors"] for n in (1, 2)]
    assert errors[0] >= 49 and errors[1] == 0


def test_a_saved_project_evaluates_as_its_options_did_and_options_overrule_it(
    answer, iris_file, tmp_path
):
    project = tmp_path / "lab.bdr"
    assert main(["save", str(iris_file), "--loss", "0,1,1;1,0,1;1,20,0", "-o", str(project)]) == 0
    iris_file.unlink()
    assert answer("evaluate", project, "--training")["risk"] == 0.04
    plain = ["--loss", "0,1,1;1,0,1;1,1,0", "--model", "gaussian-identity"]
    assert answer("evaluate", project, *plain, "--training")["errors"] == 11
    assert len(answer("inspect", project, "--features", "1,2")["features"]) == 2


def test_each_listed_lesson_saves_evaluates_and_draws(answer, capsys, tmp_path):
    assert main(["lesson"]) == 0
    names = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert len(names) >= 13
    for name in names:
        project, figure = tmp_path / f"{name}.bdr", tmp_path / f"{name}.svg"
        assert main(["lesson", name, "-o", str(project)]) == 0
        assert sum(answer("evaluate", project)["priors"]) == pytest.approx(1)
        assert main(["plot", str(project), "-o", str(figure)]) == 0
        assert figure.stat().st_size > 2000


def test_bad_requests_name_their_cause(refusal, iris_file, write):
    assert "petrol-station" in refusal("lesson", "nothing")
    assert "damaged" in refusal("evaluate", write("x,y", "broken.bdr"))
    assert "needs --sequence" in refusal("evaluate", iris_file, "--order", 2)
    assert "own past" in refusal("evaluate", iris_file, "--sequence", 5, "--features", 1)
    assert "3 × 3" in refusal("evaluate", iris_file, "--loss", "0,1,1,0")
    assert "End the name in .bdr" in refusal("save", iris_file, "-o", iris_file)
    negative = write("x,class\n-1.5,a\n2.5,a\n0.5,b\n0.7,b")
    assert "negative" in refusal("evaluate", negative, "--model", "exponential")


def test_a_project_takes_test_rows_in_place_of_its_own(
    answer, controller, iris_file, iris, reference_posteriors, write, tmp_path
):
    header, *lines = iris_file.read_text().splitlines()
    backwards = [",".join(line.split(",")[::-1]) for line in (header, *lines[1::2])]
    controller.open.files([write("\n".join([header, *lines[::2]]), "even.csv")])
    controller.open.test_files([write("\n".join([header, *lines[:9]]), "few.csv")])
    controller.classes.rename("setosa", "small")
    controller.classes.move("virginica", 0)
    controller.file.save(project := tmp_path / "lab.bdr")
    (X, y), confusion = iris, np.zeros((3, 3), int)
    decided = reference_posteriors(X[::2], y[::2], X[1::2]).argmax(axis=1)
    np.add.at(confusion, ((y[1::2] + 1) % 3, (decided + 1) % 3), 1)
    for text in ("\n".join(backwards), "\n".join(lines[1::2])):
        report = answer("evaluate", project, "--test", write(text))
        assert report["classes"] == ["virginica", "small", "versicolor"]
        assert (report["method"], report["confusion"]) == ("test", confusion.tolist())


def test_test_rows_of_a_project_need_their_labels(refusal, controller, iris_file, write, tmp_path):
    controller.file.save(project := tmp_path / "lab.bdr")
    bare = [line.rpartition(",")[0] for line in iris_file.read_text().splitlines()]
    for lines in (bare, bare[1:]):
        assert "“species”" in refusal("evaluate", project, "--test", write("\n".join(lines)))


def test_the_column_that_keeps_rows_together_is_never_a_feature(answer, write):
    lines = [f"{-(n // 4)},{n % 5},{'ab'[n // 4 % 2]}" for n in range(40)]
    options = [write("\n".join(["speaker,count,class", *lines])), "--fold-by", "speaker"]
    assert [each["name"] for each in answer("inspect", *options)["features"]] == ["count"]
    assert answer("evaluate", *options, "--model", "poisson")["rows"] == 40


def test_a_parameter_set_by_hand_is_named(answer, controller, tmp_path):
    controller.classes.type_parameter("setosa", 0, 0, 0, "7")
    controller.file.save(tmp_path / "lab.bdr")
    report = answer("evaluate", tmp_path / "lab.bdr")
    assert report["notes"] == ["The mean of “setosa” was set by hand, not estimated."]


def test_a_saved_sequence_can_become_groups(answer, days, tmp_path):
    project = tmp_path / "lab.bdr"
    assert main(["save", str(days[0]), "--sequence", "class", "-o", str(project)]) == 0
    assert answer("evaluate", project, "--group", "day")["rows"] == 40
