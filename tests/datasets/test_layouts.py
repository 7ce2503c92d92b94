import json
from dataclasses import asdict

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

from bdr_workbench.datasets import ImportFailed, Layout, import_files, load_dataset
from bdr_workbench.errors import InputError


@pytest.fixture
def mat(tmp_path):
    def save(name="lab.mat", /, **variables):
        savemat(tmp_path / name, variables)
        return tmp_path / name

    return save


def load_surely(*paths, **options):
    """Load files whose guess must be confident, and must come out the same when it is stored."""
    imported = import_files(paths, test_paths=options.get("test", ()))
    assert imported.doubts == ()
    data = load_dataset(*paths, **options)
    again = load_dataset(*paths, **options, **json.loads(json.dumps(asdict(imported.layout))))
    assert_array_equal(again.training.values, data.training.values)
    assert (again.class_names, len(again.test or ())) == (data.class_names, len(data.test or ()))
    return data


def assert_training(data, X, y):
    assert_array_equal(data.X, X)
    assert_array_equal(data.y, y)


def assert_split(data, lab):
    assert_training(data, lab.X, lab.y)
    assert_array_equal(data.test.values, lab.X_test)
    assert_array_equal(data.test.labels, lab.y_test - 1)


def with_label(X, y):
    return np.column_stack([X.astype(object), y])


@pytest.mark.parametrize("position", [0, 2, 4])
@pytest.mark.parametrize("kind", ["y", "words"])
def test_the_label_is_found_in_any_column(write_rows, lab, position, kind):
    labels = getattr(lab, kind)
    rows = np.insert(lab.X.astype(object), position, labels, axis=1)
    assert_training(load_surely(write_rows(rows)), lab.X, labels)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "shape", ["column", "row", "phrases", "header", "one-hot", "with row names"]
)
def test_labels_come_from_a_second_file(write_rows, lab, shape, order):
    phrases = np.char.add("Apis ", lab.words)
    rows, header, expected = {
        "column": (lab.y, None, lab.y),
        "row": ([lab.words], None, lab.words),
        "phrases": (phrases, None, phrases),
        "header": (lab.words, "species", lab.words),
        "one-hot": (np.eye(3, dtype=int)[lab.y - 1], "ant,bee,wasp", lab.words),
        "with row names": (enumerate(lab.y, 1), '"","x"', lab.y),
    }[shape]
    paths = [write_rows(lab.X, "first.dat", separator=" "), write_rows(rows, "second.dat", header)]
    assert_training(load_surely(*paths[::order]), lab.X, expected)


def test_labels_in_a_second_file_are_paired_by_id(write_rows, lab):
    ids = np.arange(60) + 100
    features = write_rows(with_label(lab.X, ids), "a.csv", "a,b,c,d,id")
    labels = write_rows(list(zip(ids, lab.words, strict=True))[::-1], "b.csv", "id,kind")
    assert_training(load_surely(features, labels), lab.X, lab.words)


def test_labels_of_another_length_are_an_error(write_rows, mat, lab):
    with pytest.raises(InputError, match=r"59 × 1.*60 × 4"):
        load_dataset(write_rows(lab.X, "a.txt"), write_rows(lab.y[1:], "b.txt"))
    with pytest.raises(InputError, match=r"59 × 1.*60 × 4"):
        load_dataset(mat(X=lab.X, y=lab.y[1:]))


def test_a_file_that_fits_nowhere_is_an_error(write_rows, lab):
    with pytest.raises(InputError, match=r"b\.txt .* does not go with a\.txt"):
        load_dataset(write_rows(lab.X, "a.txt"), write_rows(lab.X_test[:, :2], "b.txt"))


@pytest.mark.parametrize("width", [1, 4])
def test_each_file_can_be_a_class(write_rows, lab, width):
    paths = [write_rows(lab.X[lab.y == n, :width], f"Class{n}.txt") for n in (1, 2, 3)]
    data = load_surely(*paths)
    assert data.class_names == ("Class1", "Class2", "Class3")
    assert_array_equal(data.X[data.y == "Class2"], lab.X[lab.y == 2, :width])


def test_two_files_of_counts_are_two_classes(write_rows):
    paths = write_rows([0, 1, 2, 1] * 5, "quiet.txt"), write_rows([3, 5, 4, 9, 7] * 4, "busy.txt")
    assert load_dataset(*paths).class_names == ("busy", "quiet")


def test_files_per_class_can_come_in_training_and_test_pairs(write_rows, lab):
    for names in ("{0}_{1}.txt", "{1}/{0}.txt"):
        paths = [
            write_rows(X[y == n], names.format(f"w{n}", split))
            for split, X, y in (("train", lab.X, lab.y), ("test", lab.X_test, lab.y_test))
            for n in (1, 2)
        ]
        data = load_surely(*paths)
        assert (data.class_names, data.unseen_classes, len(data.test)) == (("w1", "w2"), (), 16)


def test_files_with_a_label_column_are_parts_of_one_table(write_rows, lab):
    rows = with_label(lab.X, lab.words)
    paths = [write_rows(rows[lab.y == n], f"{n}.csv", "a,b,c,d,species") for n in (1, 2, 3)]
    assert load_surely(*paths).class_names == ("ant", "bee", "wasp")
    paths = [write_rows(rows[lab.y == n], f"{n}.txt") for n in (1, 2, 3)]
    assert load_surely(*paths).feature_names == [f"column {n}" for n in (1, 2, 3, 4)]


@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
def test_each_variable_can_be_a_class(mat, lab, turn):
    path = mat(cats=turn(lab.X[:25]), dogs=turn(lab.X[25:]), mu=np.ones((2, 4)), prior=[0.5, 0.5])
    data = load_surely(path)
    assert_training(data, lab.X, ["cats"] * 25 + ["dogs"] * 35)
    assert data.set_aside == ("mu", "prior")


def test_each_cell_of_a_cell_array_can_be_a_class(mat, lab):
    cells = np.array([lab.X[:25], lab.X[25:]], dtype=object)
    assert load_surely(mat(data=cells)).class_names == ("data{1}", "data{2}")


def test_variables_per_class_can_be_split(mat, lab):
    data = load_surely(
        mat(train0=lab.X[:25], train1=lab.X[25:], test0=lab.X_test[:9], test1=lab.X_test[9:])
    )
    assert (data.class_names, len(data.y), len(data.test)) == (("0", "1"), 60, 24)


def test_test_rows_beside_variables_per_class_are_not_a_class(mat, lab):
    data = load_dataset(mat(cats=lab.X[:25], dogs=lab.X[25:], test=lab.X_test))
    assert (data.class_names, data.unseen_classes) == (("cats", "dogs"), ())
    assert "Left out 24 rows without a label." in data.notes


def test_samples_can_be_in_columns(mat, write_rows, lab):
    assert_training(load_surely(mat(p=lab.X.T, t=lab.y)), lab.X, lab.y)
    assert_training(load_surely(mat(p=lab.X.T, t=np.eye(3)[lab.y - 1].T)), lab.X, lab.y)
    assert_training(load_surely(mat(all=np.vstack([lab.X.T, lab.y]))), lab.X, lab.y)
    assert_training(load_surely(write_rows(with_label(lab.X, lab.y).T)), lab.X, lab.y)
    named = np.vstack([["a", "b", "c", "d", "kind"], with_label(lab.X, lab.words)]).T
    data = load_surely(write_rows(named))
    assert_training(data, lab.X, lab.words)
    assert data.feature_names == ["a", "b", "c", "d"]


def test_a_square_matrix_is_a_doubt_that_the_layout_settles(mat, lab):
    path = mat(X=lab.X[:4], y=[1, 2, 1, 2])
    assert "square" in import_files(path).doubts[0]
    assert_array_equal(load_dataset(path, samples_in="columns").X, lab.X[:4].T)


def test_vectors_of_one_length_are_features_side_by_side(mat, lab):
    data = load_surely(mat(height=lab.X[:, 0], sex=lab.y, weight=lab.X[:, 1]))
    assert_training(data, lab.X[:, :2], lab.y)
    assert data.feature_names == ["height", "weight"]


def test_coordinates_called_x_and_y_are_both_features(mat, write_rows, lab):
    assert_training(load_surely(mat(x=lab.X[:, 0], y=lab.X[:, 1], c=lab.y)), lab.X[:, :2], lab.y)
    path = write_rows(with_label(lab.X[:, :2], lab.y), header="x,y,c")
    assert_training(load_surely(path), lab.X[:, :2], lab.y)


@pytest.mark.parametrize("header", [None, "a,b,c,d,class_1,class_2,class_3"])
def test_one_hot_columns_become_the_label(write_rows, lab, header):
    data = load_surely(write_rows(np.hstack([lab.X, np.eye(3)[lab.y - 1]]), header=header))
    assert_training(data, lab.X, lab.y)


def test_one_hot_features_beside_a_label_stay_features(write_rows, lab):
    rows = np.column_stack([lab.words, lab.X[:, 0], np.eye(2)[np.arange(60) % 2]])
    data = load_dataset(write_rows(rows, header="insect,size,sex_f,sex_m"))
    assert data.feature_names == ["size", "sex_f", "sex_m"]


@pytest.mark.parametrize("axis", [0, 2])
def test_an_image_stack_keeps_each_picture_upright(mat, tmp_path, lab, axis):
    images = np.random.default_rng(0).integers(0, 256, (60, 5, 7), dtype=np.uint8)
    stack = np.moveaxis(images, 0, axis)
    np.savez(tmp_path / "lab.npz", images=stack, labels=lab.y)
    for paths in ([mat(images=stack), mat("y.mat", labels=lab.y)], [tmp_path / "lab.npz"]):
        data = load_surely(*paths)
        assert data.image_shape == (5, 7)
        assert_array_equal(data.X.reshape(60, 5, 7), images)


def test_flat_pixels_are_images_but_64_measurements_are_not(write_rows, lab):
    noise = np.random.default_rng(0).normal(size=(60, 8, 8))
    smooth = noise.cumsum(axis=1).cumsum(axis=2)
    for values, shape in ((smooth, (8, 8)), (noise, None)):
        path = write_rows(np.column_stack([lab.y, values.reshape(60, 64)]))
        assert load_dataset(path).image_shape == shape


@pytest.mark.parametrize(
    "names",
    [
        "Xtrain ytrain Xtest ytest",
        "X_trn Y_trn X_tst Y_tst",
        "Xtr Ytr Xte Yte",
        "trainData trainLabels validData validLabels",
        "trnx trny vdnx vdny",
        "X y Xtest ytest",
        "train_x train_t test_x test_t",
        "training group testing testgroup",
    ],
)
def test_variables_named_for_a_split_are_recognised(mat, lab, names):
    arrays = lab.X, lab.y, lab.X_test, lab.y_test
    path = mat(**dict(zip(names.split(), arrays, strict=True)), weights=np.linspace(0, 1, 60))
    data = load_surely(path)
    assert_split(data, lab)
    assert data.set_aside == ("weights",)


def test_validation_data_is_listed_when_there_is_test_data_too(mat, lab):
    path = mat(Xtr=lab.X, ytr=lab.y, Xval=lab.X[:9], yval=lab.y[:9], Xte=lab.X_test, yte=lab.y_test)
    data = load_surely(path)
    assert_split(data, lab)
    assert data.set_aside == ("Xval", "yval")


def test_a_split_can_come_as_files(write_rows, mat, lab):
    train = write_rows(with_label(lab.X, lab.y), "vowel.train")
    test = write_rows(with_label(lab.X_test, lab.y_test), "vowel.test")
    assert_split(load_surely(test, train), lab)
    assert_split(load_surely(train, test=test), lab)
    arrays = {"X_train": lab.X, "y_train": lab.y, "X_test": lab.X_test, "y_test": lab.y_test}
    four = [write_rows(array, f"{name}.txt") for name, array in arrays.items()]
    assert_split(load_surely(*four), lab)
    assert_split(load_surely(*four[:2], test=four[2:]), lab)
    train, test = mat("train.mat", X=lab.X, y=lab.y), mat("test.mat", X=lab.X_test, y=lab.y_test)
    assert_split(load_surely(train, test), lab)
    assert_split(load_surely(train, test=test), lab)


@pytest.mark.parametrize(("name", "marks"), [("set", ("Train", "Test")), ("train", ("T", "F"))])
def test_a_split_can_come_as_a_column(write_rows, lab, name, marks):
    rows = np.vstack([with_label(lab.X, lab.y), with_label(lab.X_test, lab.y_test)])
    path = write_rows(with_label(rows, np.repeat(marks, [60, 24])), header=f"a,b,c,d,k,{name}")
    assert_split(load_surely(path), lab)
    assert load_dataset(path, split_column="", label="k").test is None


def test_a_test_file_of_one_row_is_one_sample(write_rows, lab):
    rows = with_label(lab.X, lab.y)
    data = load_surely(write_rows(rows[1:], "a.txt"), test=write_rows(rows[:1], "b.txt"))
    assert_array_equal(data.test.values, lab.X[:1])


def test_test_columns_are_matched_by_name_and_new_classes_are_named(write):
    train = write("a,b,class\n1.5,u,cat\n2.5,v,dog\n", "a.csv")
    data = load_dataset(train, test=write("class;b;a\nfox;v;3,5\nDog.;u;4,5\n", "b.csv"))
    assert_array_equal(data.test.values, [[3.5, 1], [4.5, 0]])
    assert (data.unseen_classes, list(data.test.labels)) == (("fox",), [2, 1])
    assert any("“fox”" in note for note in data.notes)


def test_a_test_file_without_a_feature_is_an_error_unless_it_is_not_used(write):
    train = write("a,b,class\n1.5,2.5,cat\n2.5,3.5,dog\n", "a.csv")
    test = write("a,class\n3.5,cat\n", "b.csv")
    with pytest.raises(InputError, match=r"b\.csv has no column “b”"):
        load_dataset(train, test=test)
    assert len(load_dataset(train, test=test, features=["a"]).test) == 1


def test_test_rows_without_labels_are_counted(mat, lab):
    data = load_dataset(mat(Xtrain=lab.X, ytrain=lab.y, Xtest=lab.X_test))
    assert data.test is None
    assert "Left out 24 rows without a label." in data.notes


def test_a_list_of_words_names_the_features(mat, lab):
    words = np.array(["the", "index", "of", "it"], dtype=object)
    counts = (lab.X > 2.5) * 1.0
    assert load_surely(mat(X=counts, y=lab.y, vocab=words)).feature_names == list(words)


def test_rival_variables_are_a_doubt_and_can_be_chosen(mat, lab):
    path = mat(clean=lab.X, noisy=lab.X + 1, first=lab.y, second=lab.y[::-1])
    assert len(import_files(path).doubts) == 2
    data = load_dataset(path, feature_variables=["noisy"], label_variable="second")
    assert_training(data, lab.X + 1, lab.y[::-1])


def test_variables_with_no_telling_names_can_be_given_their_parts(mat, lab):
    path = mat(a=lab.X, b=lab.y, c=lab.X_test, d=lab.y_test)
    assert import_files(path).doubts
    assert_split(load_dataset(path, test_feature_variables=["c"], test_label_variable="d"), lab)
    assert load_dataset(path, class_variables=["a", "c"]).class_names == ("a", "c")
    with pytest.raises(InputError, match="no variable “e”"):
        load_dataset(path, label_variable="e")


def test_a_failed_guess_still_gives_choices_and_a_preview(write):
    with pytest.raises(ImportFailed) as failure:
        import_files(write("a;b;class\n1;2;x\n3;y\n4;5;x\n6;7;y\n"))
    assert failure.value.layout.separator == ";"
    assert {"separator", "header_row"} <= {choice.field for choice in failure.value.choices}
    assert failure.value.previews[0].rows[2] == ("3", "y")


def test_a_table_without_a_label_fails_with_the_table(write_rows, lab):
    with pytest.raises(ImportFailed, match=r"No column .* looks like a class label") as failure:
        import_files(write_rows(lab.X))
    assert len(failure.value.table) == 60


def test_every_offered_choice_loads_or_fails_with_choices(mat, write_rows, lab):
    files = [
        [
            mat(
                Xtrain=lab.X,
                ytrain=lab.y,
                Xtest=lab.X_test,
                ytest=lab.y_test,
                i=np.ones((3, 3, 60)),
            )
        ],
        [write_rows(with_label(lab.X, lab.words)[:9], header="a,b,c,d,e")],
        [write_rows(lab.X, "x.txt"), write_rows(lab.y, "y.txt")],
    ]
    for paths in files:
        for choice in import_files(paths).choices:
            for option in choice.options:
                value = (option.value,) if choice.multiple else option.value
                try:
                    offered = import_files(paths, Layout(**{choice.field: value})).choices
                except ImportFailed as failure:
                    assert "damaged" not in str(failure)
                    offered = failure.choices
                assert choice.field in {each.field for each in offered}
