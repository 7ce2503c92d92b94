import csv
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import savemat
from scipy.stats import multivariate_normal
from sklearn.datasets import dump_svmlight_file

from bdr_workbench.datasets import Column, Layout, Table, import_files, load_dataset
from bdr_workbench.errors import Cancelled, InputError
from bdr_workbench.export.predictions import save_predictions, save_table
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.project import ClassChoice, Project, Structure
from bdr_workbench.model.source import Origin
from bdr_workbench.theory.loss import LossMatrix

Y = np.arange(40) % 2
X = (np.random.default_rng(0).normal(size=(40, 2)) + Y[:, None]).round(3)
FRAME = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "class": np.array(["p", "q"])[Y]})
TRAINING = FRAME.to_csv(index=False)
NEW = np.array([[-0.5, 0.25], [1.5, 2.0], [0.75, 0.5]])


def expected(*points, columns=(0, 1)):
    """P(q) after all the points, from SciPy's densities."""
    rows = [X[label == Y][:, columns] for label in (0, 1)]
    p, q = (
        np.prod(multivariate_normal(r.mean(0), np.cov(r.T, bias=True)).pdf(points)) for r in rows
    )
    return q / (p + q)


@pytest.fixture
def run(tmp_path):
    def predicted(new, training=TRAINING, changes=None, layout=None, **roles):
        paths = []
        for name, content in (("training.csv", training), ("new.csv", new)):
            if isinstance(content, str):
                (tmp_path / name).write_text(content, encoding="utf-8")
            paths.append(tmp_path / name if isinstance(content, str) else content)
        imported = import_files(paths[0], layout or Layout(), **roles)
        project = replace(Project.of(imported, Origin((paths[0],))), **changes or {})
        notes = save_predictions(Analysis(project), paths[1:], tmp_path / "out.csv")
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
        return dict(zip(header, map(list, zip(*rows, strict=True)), strict=True)), " ".join(notes)

    return predicted


def posteriors(out, name="q"):
    return np.array(out[f"posterior({name})"], dtype=float)


def test_each_row_gets_its_decision_posteriors_and_risks(run):
    loss = LossMatrix([[0, 5], [1, 0]], classes=("p", "q")).with_action("reject", 0.3)
    out, _ = run("B,a\n0.25,-0.5\n2,1.5\n0.5,0.75\n", changes={"loss": loss})
    q = np.array([expected(point) for point in NEW])
    risks = np.array([q, 5 * (1 - q), np.full(3, 0.3)])
    assert list(out)[:3] == ["decision", "posterior(p)", "posterior(q)"]
    assert_allclose(posteriors(out), q, rtol=1e-12)
    assert_allclose(np.array([out[f"risk({a})"] for a in loss.actions], float), risks, rtol=1e-12)
    assert out["decision"] == [loss.actions[action] for action in risks.argmin(axis=0)]


@pytest.mark.parametrize(
    "new",
    [
        *("a,b\n1.5,2\n", "a;b\n1,5;2\n", "class,b,a,x\n?,2,1.5,hi\n", "Title\n\na b\n1.5 2\n"),
        *("1.5,2\n", "1.5 2 q\n", "1.5,2,?\n", "# a b\n1.5 2\n"),
    ],
)
def test_a_single_row_is_enough(run, new):
    out, notes = run(new)
    assert_allclose(posteriors(out), [expected(NEW[1])])
    assert ("by position" in notes) == ("a" not in new)


@pytest.mark.parametrize("new", ["?,2\n", ",2\n", "NA,2,q\n"])
def test_a_feature_that_is_missing_throughout_keeps_its_place(run, new):
    assert_allclose(posteriors(run(new)[0]), [expected(2, columns=[1])])


@pytest.mark.parametrize("rows", [1, 2, 3])
@pytest.mark.parametrize("name", ["a.xlsx", "a.npy", "a.mat", "turned.mat"])
def test_any_format_will_do(run, tmp_path, name, rows):
    points = NEW[:rows] if name != "turned.mat" else np.repeat(NEW, rows, axis=0)
    {
        "a.xlsx": lambda path: pd.DataFrame(points, columns=[*"ab"]).to_excel(path, index=False),
        "a.npy": lambda path: np.save(path, points),
        "a.mat": lambda path: savemat(path, {"Xval": points, "X": X, "S": np.eye(2)}),
        "turned.mat": lambda path: savemat(path, {"Xtr": X.T, "ytr": Y, "Xte": points.T}),
    }[name](tmp_path / name)
    assert_allclose(posteriors(run(tmp_path / name)[0]), [expected(point) for point in points])


def test_a_sparse_file_may_leave_a_feature_out(run, tmp_path):
    dump_svmlight_file(X, Y, str(tmp_path / "a.svm"), zero_based=False)
    out, _ = run("0 1:1.5\n", tmp_path / "a.svm")
    assert_allclose(posteriors(out, "1"), [expected([1.5, 0])])


def test_without_headers_the_label_may_be_left_out_of_its_place(run):
    training = FRAME[["class", "a", "b"]].to_csv(index=False, header=False)
    assert_allclose(posteriors(run("1.5,2\n", training)[0]), [expected(NEW[1])])
    with pytest.raises(InputError, match="Add a header"):
        run("1.5,2,q\n", training)


def test_an_ambiguous_position_is_refused(run):
    training = FRAME.assign(**{"class": Y}).to_csv(index_label="id")
    assert_allclose(posteriors(run("7,1.5,2.5\n", training)[0], "1"), [expected([1.5, 2.5])])
    with pytest.raises(InputError, match="Add a header"):
        run("1,1,1\n", training)


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ("a,b,a\n1,2,3\n", "several columns"),
        ("a,c\n1,2\n", "no column “b”"),
        ("a,b\n1,big\n", "“big”"),
        ("a,b\n1,inf\n", "infinite"),
    ],
)
def test_a_file_that_does_not_fit_leaves_no_output(run, tmp_path, new, cause):
    with pytest.raises(InputError, match=cause):
        run(new)
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("repeats", [1, 9000])
def test_the_original_cells_come_back_as_written(run, repeats):
    body = (
        ",,,,\n"
        '007,1.50,2e0,12345678901234567890123,"x, ""y"""\n'
        "008,?,NA,12345678901234567890124,café\n"
        "009,-0.12345678901234567890,,1,=1+1\n"
        ",,,,\n"
    )
    out, notes = run("id,a,b,decision,@note\n" + body * repeats)
    assert out["id"] == ["", "007", "008", "009", ""] * repeats
    assert out["a"][1:4] == ["1.50", "?", "-0.12345678901234567890"]
    assert out["decision (2)"][1:3] == ["12345678901234567890123", "12345678901234567890124"]
    assert out["'@note"][1:4] == ['x, "y"', "café", "'=1+1"]
    alone = expected(-0.1234567890123456789, columns=[0])
    assert_allclose(posteriors(out), [0.5, expected(NEW[1]), 0.5, alone, 0.5] * repeats)
    assert f"{3 * repeats:,} rows" in notes


def test_a_large_plain_file_comes_back_as_written_too(run):
    out, _ = run("id,a,b,\n" + '007,1.50,"2.0000000000000000",\n' * 40_000)
    assert (set(out["id"]), set(out["a"])) == ({"007"}, {"1.50"})
    assert_allclose(posteriors(out), [expected(NEW[1])] * 40_000)


def test_the_training_data_s_missing_marker_holds_for_new_rows(run):
    out, _ = run("a,b\n1.5,-999\n", layout=Layout(missing=("-999",)))
    assert_allclose(posteriors(out), [expected(1.5, columns=[0])])


@pytest.mark.parametrize(
    ("u", "v", "typed"),
    [("red", "blue", "Red"), ("01", "A", "01"), ("NA", "EU", "NA"), ("3", "10", "3.0")],
)
def test_categories_are_matched_by_text(run, u, v, typed):
    training = "x,class\n" + f"{u},p\n{u},q\n{u},q\n{u},q\n{v},p\n{v},p\n{v},p\n{v},q\n" * 2
    for new in (f"x\n{typed}\n", f"{typed}\n"):
        assert_allclose(posteriors(run(new, training, categorical=["x"])[0]), [0.75])
    out, notes = run(f"x\n77\n{v}\n77\n", training, categorical=["x"])
    assert_allclose(posteriors(out), [0.5, 0.25, 0.5])
    assert "In 2 rows" in notes


def test_two_words_become_the_numbers_that_they_were_in_training(run):
    is_high = X[:, 1] > 0.5
    words = FRAME.assign(b=np.where(is_high, "yes", "no")).to_csv(index=False)
    numbers = FRAME.assign(b=is_high * 1).to_csv(index=False)
    reference = run("a,b\n0.5,1\n", numbers)[0]["posterior(q)"]
    for new in ("a,b\n0.5,yes\n", "a,b\n0.5,1\n"):
        assert run(new, words, numeric=["b"])[0]["posterior(q)"] == reference


def test_a_sequence_is_predicted_from_the_states_before_each_row(run):
    training = "weather\n" + "S\nS\nR\n" * 10 + "S\nS\n"
    out, notes = run("weather\nS\nS\nR\nS\n?\nS\nS\n", training, {"structure": Structure(2)})
    assert_allclose(posteriors(out, "R"), [1 / 3, 0.5, 1, 0, 0, 1 / 3, 0.5], atol=1e-12)
    assert "after the last row, the decision is “R”" in notes


def test_renamed_states_are_still_found_as_files_spell_them(run):
    changes = {"structure": Structure(1), "classes": ClassChoice(names=(("S", "sun"),))}
    out, _ = run("weather\nR\nS\nS\n", "weather\n" + "S\nR\n" * 10, changes)
    assert out["decision"][1:] == ["sun", "R"]


def test_a_group_shares_one_decision(run):
    training = FRAME.assign(pond=np.arange(40) % 4).to_csv(index=False)
    new = "pond,a,b\nx,-0.5,0.25\n,1.5,2\nx,0.75,0.5\n,0.75,0.5\n"
    out, _ = run(new, training, {"structure": Structure(group="pond")}, label="class")
    both = expected(NEW[0], NEW[2])
    assert_allclose(posteriors(out), [both, expected(NEW[1]), both, expected(NEW[2])])


def test_runs_of_observations_share_one_decision(run):
    new = pd.DataFrame(NEW, columns=[*"ab"]).to_csv(index=False)
    out, notes = run(new, changes={"structure": Structure(observations=2)})
    assert_allclose(posteriors(out), [expected(*NEW[:2])] * 2 + [expected(NEW[2])])
    assert "only 1 row" in notes


def test_no_input_is_overwritten_and_a_cancelled_write_leaves_nothing(tmp_path):
    def cancel(fraction, text):
        if text.startswith("Writing"):
            raise Cancelled

    paths = [tmp_path / "training.csv", tmp_path / "new.csv"]
    for path in paths:
        path.write_text(TRAINING)
    analysis = Analysis(Project.of(import_files(paths[0]), Origin((paths[0],))))
    for path in paths:
        with pytest.raises(InputError, match="being read"):
            save_predictions(analysis, paths[1:], path)
    with pytest.raises(Cancelled):
        save_predictions(analysis, paths[1:], tmp_path / "out.csv", cancel)
    assert [path.read_text() for path in tmp_path.iterdir()] == [TRAINING] * 2


def test_a_saved_table_opens_again_with_every_digit(tmp_path):
    values = np.random.default_rng(1).normal(size=40) * 10.0 ** np.arange(-100, 100, 5)
    values[:3] = np.nan, 10, 0.1 + 0.2
    columns = (Column("x", values), Column("class", Y * 1.0, ("a, b", "é")))
    save_table(Table("painted", columns, np.arange(40) >= 30), tmp_path / "a.csv")
    data = load_dataset(tmp_path / "a.csv")
    assert data.class_names == ("a, b", "é")
    assert_array_equal(np.append(data.X, data.test.values), values)
    assert len(data.test) == 10


@pytest.mark.parametrize("name", ["ytrain", "y"])
@pytest.mark.parametrize("test_labels", [{}, {"ytest": 1 - Y}])
def test_new_rows_get_only_the_labels_of_their_own_split(run, tmp_path, name, test_labels):
    path = tmp_path / "both.mat"
    savemat(path, {"Xtrain": X, name: Y, "Xtest": X[::-1], **test_labels})
    out, _ = run(path, training=path)
    labels = {key: list(map(int, cells)) for key, cells in out.items() if key.startswith("y")}
    assert labels == {key: list(values) for key, values in test_labels.items()}


def test_labels_paired_by_id_are_written_beside_their_rows(tmp_path):
    texts = {"t.csv": TRAINING, "x.csv": "id,a,b\n1,0,0\n2,1,1\n3,2,2\n"}
    texts["y.csv"] = "id,label\n3,q\n1,p\n2,p\n"
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    training, *new = (tmp_path / name for name in texts)
    save_predictions(Analysis(Project.of(import_files(training))), new, tmp_path / "out.csv")
    assert list(pd.read_csv(tmp_path / "out.csv").iloc[:, -1]) == ["p", "p", "q"]


def test_an_empty_line_after_every_state_is_no_gap(run):
    states = "state\n" + "a\nb\nb\n" * 5
    settings = {"changes": {"structure": Structure(1)}, "label": "state", "features": ()}
    assert run(states.replace("\n", "\n\n"), states, **settings) == run(states, states, **settings)
