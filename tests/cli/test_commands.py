import subprocess
import sys

import pytest

from bdr_workbench.cli import main


@pytest.mark.parametrize(
    ("model", "errors"), [("full", 3), ("shared", 3), ("diagonal", 6), ("identity", 11)]
)
def test_the_training_errors_of_iris(answer, iris_file, model, errors):
    report = answer("evaluate", iris_file, "--model", f"gaussian-{model}", "--training")
    assert (report["method"], report["errors"], report["error_rate"]) == (
        "training",
        errors,
        errors / 150,
    )


def test_a_loss_is_typed_or_read_from_a_file(answer, iris_file, write):
    for loss in ("0,1,1;1,0,1;1,20,0", write("0,1,1\n1,0,1\n1,20,0", "loss.csv")):
        report = answer("evaluate", iris_file, "--loss", loss, "--training")
        assert (report["confusion"], report["risk"]) == ([[50, 0, 0], [0, 44, 6], [0, 0, 50]], 0.04)


def test_gains_a_reject_and_weights_as_priors(answer, iris_file):
    options = [
        "--loss",
        "-1,0,0;0,-1,0;0,0,-1",
        "--reject",
        "-2",
        "--priors",
        "2,1,1",
        "--training",
    ]
    report = answer("evaluate", iris_file, *options)
    assert (report["actions"][-1], report["priors"]) == ("reject", [0.5, 0.25, 0.25])
    assert (report["errors"], report["risk"]) == (0, -2)


def test_infinity_is_the_text_inf(answer, iris_file):
    loss = "0,inf,inf;inf,0,inf;inf,inf,0"
    assert answer("evaluate", iris_file, "--loss", loss, "--training")["risk"] == "inf"


def test_the_default_method_is_the_test_split_or_five_folds(answer, iris_file, write):
    assert answer("evaluate", iris_file)["method"] == "5 folds"
    test = write("\n".join(iris_file.read_text().splitlines()[:11]), "more.csv")
    report = answer("evaluate", iris_file, "--test", test)
    assert (report["method"], report["confusion"]) == ("test", [[10, 0, 0], [0, 0, 0], [0, 0, 0]])


def test_inspect_reports_the_table_and_what_it_assumed(answer, write):
    path = write("id;size;colour;class\n1;1,5;red;10\n2;NA;blue;2\n3;2,5;red;1\n4;5;red;2\n")
    report = answer("inspect", path)
    assert list(report["classes"].items()) == [("1", 1), ("2", 2), ("10", 1)]
    assert report["features"][0] == {"name": "size", "kind": "numeric", "missing": 1, "mean": 3}
    assert (report["rows"], report["label"], report["set_aside"]) == (4, "class", ["id"])
    assert "decimal comma" in " ".join(report["notes"])
    chosen = answer(
        "inspect", path, "--label", "3", "--features", "size,4", "--categorical", "class"
    )
    assert [each["kind"] for each in chosen["features"]] == ["numeric", "categorical"]


def test_plain_output_is_a_table(iris_file, capsys):
    assert main(["evaluate", str(iris_file), "--training"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["versicolor", "0.333333", "0", "48", "2"] in rows


def test_plot_draws_the_chosen_axes(iris_file, tmp_path):
    figure = tmp_path / "figure.svg"
    assert main(["plot", str(iris_file), "--axes", "sepal length,2", "-o", str(figure)]) == 0
    assert "the rule for sepal length and sepal width alone" in figure.read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--priors", "0,0,0"], "all zero"),
        (["--priors", "1,2"], "3 classes but 2 priors"),
        (["--loss", "0,1;1,0"], "must be 3 × 3"),
        (["--loss", "0,1,1;1,0,x;1,1,0"], "Row 2, column 3"),
        (["--loss", "absent.csv"], "absent.csv"),
        (["--model", "magic"], "gaussian-full"),
        (["--label", "colour"], "no column"),
        (["--shrinkage", "7"], "from 0 to 1"),
        (["--folds", "1"], "from 2 to 150"),
        (["--training", "--folds", "3"], "not allowed"),
    ],
)
def test_bad_options_get_one_line_and_status_2(refusal, iris_file, options, cause):
    assert cause in refusal("evaluate", iris_file, *options)


def test_a_missing_file_is_named_with_no_traceback(tmp_path):
    command = [sys.executable, "-m", "bdr_workbench", "evaluate", "absent.csv"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "absent.csv" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_the_window_without_a_display_is_a_plain_message(refusal, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert "no display" in refusal()
