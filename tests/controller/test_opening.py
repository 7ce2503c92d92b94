import pytest

from bdr_workbench.errors import InputError

TWO_LABELS = "x,colour,shape\n" + "".join(
    f"{n * 0.37:.2f},{'red' if n % 2 else 'blue'},{'round' if n % 3 else 'flat'}\n"
    for n in range(30)
)


@pytest.fixture
def reviews(controller):
    offered = []
    controller.open.on_review.append(offered.append)
    return offered


@pytest.mark.parametrize(
    ("text", "cause"),
    [("x,class\n1.5,a\n2.5,a\n", "one class"), ("\0\1\2", "neither text"), ("", "")],
)
def test_a_failed_load_leaves_the_project_as_it_was(controller, write, text, cause):
    before = controller.history
    with pytest.raises(InputError, match=cause or None):
        controller.open.files([write(text)], ask=False)
    assert controller.history is before


def test_a_confident_guess_opens_at_once(controller, reviews, iris_file):
    controller.open.files([iris_file])
    assert (controller.project.source.table.name, reviews) == ("iris.csv", [])


def test_a_stray_word_goes_to_review_and_can_be_declared_missing(controller, reviews, iris_file):
    iris_file.write_text(iris_file.read_text().replace("4.9,3.1,1.5", "4.9,oops,1.5", 1))
    controller.open.files([iris_file])
    (review,) = reviews
    assert not review.can_open
    assert "oops" in review.problem
    assert controller.project.source.table.name == "Iris"
    review.set_layout("missing", ("oops",))
    controller.open.accept(review)
    assert controller.results.whole.scores.rows == 150


def test_roles_and_kinds_can_be_changed_in_review(controller, reviews, write):
    controller.open.files([write(TWO_LABELS)], ask=False)
    controller.open.review()
    (review,) = reviews
    review.set_role("colour", "label")
    review.set_role("shape", "feature")
    review.set_kind("shape", "numeric")
    controller.open.accept(review)
    dataset = controller.analysis.dataset
    assert dataset.class_names == ("blue", "red")
    assert [(f.name, f.kind) for f in dataset.features] == [("x", "numeric"), ("shape", "numeric")]


def test_a_wrong_separator_can_be_taken_back(controller, reviews, iris_file):
    controller.open.files([iris_file])
    controller.open.review()
    (review,) = reviews
    review.set_layout("separator", ";")
    assert not review.can_open
    review.guess_again()
    assert review.summary == "150 rows · 4 features · 3 classes"


def test_reading_the_same_file_again_keeps_the_loss(controller, reviews, iris_file):
    controller.open.files([iris_file])
    controller.loss.type_cell(2, 1, "20")
    controller.open.review()
    reviews[0].set_role("sepal width", "aside")
    controller.open.accept(reviews[0])
    assert controller.analysis.loss.cells[2][1] == 20
    assert len(controller.analysis.dataset.features) == 3


def test_test_rows_can_be_added_to_open_data(controller, iris_file, write):
    controller.open.files([iris_file])
    controller.loss.type_cell(2, 1, "20")
    lines = iris_file.read_text().splitlines()
    controller.open.test_files([write("\n".join(lines[:1] + lines[1::10]), "more.csv")])
    assert (controller.analysis.split, controller.results.whole.scores.rows) == ("test", 15)
    assert controller.analysis.loss.cells[2][1] == 20
    controller.data.judge_on("training")
    assert controller.results.whole.scores.rows == 150


def test_a_pasted_table_opens(controller, iris_file):
    controller.open.text(iris_file.read_text().replace(",", "\t"))
    assert controller.results.whole.scores.errors == 3


def test_a_new_label_starts_with_its_own_loss(controller, write):
    controller.open.files([write(TWO_LABELS)], ask=False)
    controller.data.set_label("colour")
    controller.loss.type_cell(0, 1, "4")
    controller.data.set_label("shape")
    assert controller.analysis.loss.classes == ("flat", "round")
    assert controller.analysis.loss.cells == ((0, 1), (1, 0))


@pytest.fixture
def halves(controller, tmp_path):
    """The first of two like files is open, with a loss, and under review."""
    for name in "ab":
        lines = [f"{n + 0.5},{n * 7 % 5 + 0.5},{['cod', 'eel'][n % 2]}" for n in range(30)]
        (tmp_path / f"{name}.csv").write_text("\n".join(["u,v,fish", *lines]))
    reviews = []
    controller.open.on_review.append(reviews.append)
    controller.open.files([tmp_path / "a.csv"], ask=False)
    controller.loss.type_cell(1, 0, "5")
    controller.open.review()
    reviews[0].add_files([tmp_path / "b.csv"])
    return reviews[0]


def test_a_file_added_in_the_review_keeps_the_label_and_the_loss(controller, halves):
    controller.open.accept(halves)
    assert (len(controller.analysis.rows), controller.analysis.loss.cells[1][0]) == (60, 5)


def test_no_file_gives_both_training_and_test_rows(halves):
    halves.set_layout("feature_variables", ("a.csv", "b.csv"))
    halves.set_layout("test_feature_variables", ("b.csv",))
    assert "both training and test rows" in halves.problem and not halves.can_open


def test_opening_other_data_puts_the_brush_down(controller):
    controller.tools.take(tool="paint")
    controller.open.example("wine")
    assert controller.tools.held.tool == "probe"


def test_a_file_that_brings_a_new_class_asks_before_the_loss_goes(controller, halves, tmp_path):
    (tmp_path / "c.csv").write_text("u,v,fish\n1.5,2.5,ray\n-999,3.5,ray\n2.5,0.5,ray")
    halves.set_layout("missing", ("-999",))
    halves.add_files([tmp_path / "c.csv"])
    controller.open.when_safe = (asked := []).append
    controller.open.accept(halves)
    assert controller.analysis.loss.cells[1][0] == 5
    asked[0]()
    assert controller.analysis.classes == ("cod", "eel", "ray")
    assert controller.analysis.data.sample.lowest[0] == 0.5
