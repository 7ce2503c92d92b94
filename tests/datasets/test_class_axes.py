"""Classes that one table or array keeps apart by place, with no labels."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

from bdr_workbench.datasets import Layout, import_files, load_dataset
from bdr_workbench.errors import InputError

FISH = "salmon,sea bass\n1.5,7.5\n2.5,8.25\n1.75,9.5\n2.25,6.5\n3.5,\n0.5,\n"


def test_columns_of_different_lengths_are_one_class_each(write):
    data = load_dataset(write(FISH))
    assert data.X[data.y == "sea bass"].ravel().tolist() == [7.5, 8.25, 9.5, 6.5]
    assert data.X[data.y == "salmon"].ravel().tolist() == [1.5, 2.5, 1.75, 2.25, 3.5, 0.5]


def test_a_class_per_column_is_a_doubt_until_it_is_chosen(write):
    imported = import_files(write(FISH))
    assert imported.doubts
    assert not import_files(write(FISH), imported.layout).doubts


def test_columns_named_as_classes_are_classes(write_rows, lab):
    data = load_dataset(write_rows(lab.X[:, :2], header="Class 1,Class 2"))
    assert_array_equal(data.X[data.y == "Class 2"].ravel(), lab.X[:, 1])


def test_a_repeating_header_gives_a_block_of_columns_to_each_class(write_rows, lab):
    data = load_dataset(write_rows(lab.X, header="u,v,u,v"))
    assert data.feature_names == ["u", "v"]
    assert_array_equal(data.X[data.y == 2], lab.X[:, 2:])


def test_features_without_labels_are_classes_only_on_request(write_rows, lab):
    path = write_rows(lab.X, header="a,b,c,d")
    with pytest.raises(InputError, match="No column"):
        load_dataset(path)
    assert load_dataset(path, classes_in="columns").class_names == ("a", "b", "c", "d")


def test_a_stray_word_in_a_class_column_is_reported(write):
    with pytest.raises(InputError, match=r"“sea bass”.*line 3.*“oops”"):
        load_dataset(write(FISH.replace("8.25", "oops")), classes_in="columns")


@pytest.mark.parametrize("axes", [(1, 2, 0), (2, 1, 0), (0, 1, 2)])
def test_classes_can_lie_along_an_end_of_an_array(tmp_path, lab, axes):
    by_class = np.stack([lab.X[lab.y == name] for name in (1, 2, 3)]).transpose(axes)
    if axes[0]:
        savemat(path := tmp_path / "a.mat", {"data": by_class})
    else:
        np.save(path := tmp_path / "a.npy", by_class)
    data = load_dataset(path)
    assert_array_equal(data.X[data.training.labels == 1], lab.X[lab.y == 2])


def test_images_without_labels_are_not_taken_for_classes(tmp_path):
    savemat(tmp_path / "a.mat", {"images": np.random.default_rng(0).random((8, 8, 20))})
    with pytest.raises(InputError, match="No column"):
        load_dataset(tmp_path / "a.mat")


def test_a_table_has_no_third_axis(write):
    with pytest.raises(InputError, match="cannot have its classes in its last axis"):
        import_files(write(FISH), Layout(classes_in="last axis"))
