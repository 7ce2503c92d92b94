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
    assert "End the name in .bdr" in refusal("save", iris_file, "-o", iris_file)
    negative = write("x,class\n-1.5,a\n2.5,a\n0.5,b\n0.7,b")
    assert "negative" in refusal("evaluate", negative, "--model", "exponential")
