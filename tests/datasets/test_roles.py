import json
import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn import datasets as originals

from bdr_workbench.datasets import (
    EXAMPLES,
    Column,
    Roles,
    Table,
    build_dataset,
    choose_roles,
    import_text,
    label_candidates,
    load_example,
)
from bdr_workbench.errors import InputError

MEASURED = np.random.default_rng(0).normal(size=60)
CLASSES = np.arange(60) % 2


def table_of(**columns):
    return Table("t", tuple(Column(name, np.array(v, float)) for name, v in columns.items()))


def dataset_of(text, **roles):
    table = import_text(text).table
    return build_dataset(table, choose_roles(table, **roles))


def example(key):
    imported = load_example(key)
    return build_dataset(imported.table, imported.roles)


@pytest.mark.parametrize(
    "columns",
    [
        {"x": MEASURED, "PatientId": np.arange(60) // 2 * 7},
        {"x": MEASURED, "n": np.arange(1, 61)},
        {"code": np.arange(60)[::-1] * 37 + 8000, "x": MEASURED},
        {"x": MEASURED, "visit date": 45_000 + np.arange(60) // 2},
    ],
)
def test_ids_and_dates_are_set_aside(columns):
    assert choose_roles(table_of(**columns, label=CLASSES)).features == ("x",)


def test_the_only_feature_is_never_set_aside():
    assert choose_roles(table_of(n=np.arange(1, 61), label=CLASSES)).features == ("n",)


def test_a_few_distinct_whole_numbers_are_a_feature():
    table = table_of(age=[31, 45, 27, 60], x=MEASURED[:4], label=CLASSES[:4])
    assert choose_roles(table).features == ("age", "x")


def test_two_likely_labels_are_a_doubt():
    rows = "".join(f"{'uv'[n % 2]},{n}.5,{'pqr'[n % 3]},{n % 4}.25\n" for n in range(12))
    assert "could be it too" in import_text("a,x,b,c\n" + rows).doubts[0]


def test_a_yes_or_no_at_the_end_is_a_likelier_label_than_the_only_text():
    rows = "".join(f"{'FM'[n % 2]},{n}.5,{n // 6}\n" for n in range(12))
    assert import_text("Gender,age,bought\n" + rows).roles.label == "bought"


def test_classes_are_ordered_by_value_when_they_are_numbers():
    data = dataset_of("x,class\n0.5,2.0\n1.5,10\n2.5,+1\n")
    assert data.class_names == ("1", "2", "10")
    assert data.y.dtype.kind == "i"
    assert list(data.y) == [2, 10, 1]


def test_columns_are_chosen_by_name_or_position():
    table = table_of(a=MEASURED, b=MEASURED, c=CLASSES)
    assert choose_roles(table, label="3", features=[2, "a"]) == Roles("c", ("b", "a"))
    with pytest.raises(InputError, match=r"no column “4”.*“a”, “b” and “c”"):
        choose_roles(table, label=4)
    with pytest.raises(InputError, match="cannot be a feature too"):
        choose_roles(table, label="c", features=["c"])


def test_kinds_can_be_overridden():
    text = "student,rooms,class\nYes,10,a\nNo,2,b\n"
    data = dataset_of(text, numeric=["student"], categorical=["rooms"])
    assert [feature.categories for feature in data.features] == [None, ("2", "10")]
    assert data.X.tolist() == [[1.0, "10"], [0.0, "2"]]


def test_three_words_cannot_be_numeric():
    with pytest.raises(InputError, match="“sky” cannot be numeric"):
        dataset_of("sky,class\nsun,a\nfog,b\nrain,a\nsun,b\n", numeric=["sky"])


def test_a_new_label_leaves_the_features_and_the_old_one_stays_out():
    imported = load_example("penguins")
    roles = imported.roles.with_label(imported.table, "sex")
    assert roles.label == "sex"
    assert not {"sex", "species"} & set(roles.features)
    assert Roles(**json.loads(json.dumps(asdict(roles)))) == roles


def test_label_candidates_leave_out_measurements():
    assert label_candidates(load_example("iris").table) == ["species"]
    assert label_candidates(load_example("penguins").table) == ["species", "island", "sex"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1.5,2,cat\n2.5,3,cat\n3.5,2,cat\n", "only one class, “cat”"),
        ("class\ncat\ndog\n", "no feature"),
        ("x,class\n" + "".join(f"0.5,c{n}\n" for n in range(257)), "257 .* limit is 256"),
        ("x,z,class\n1.5,,a\n2.5,,b\n3.5,4.5,\n", "“z” has no value"),
    ],
)
def test_unusable_data_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        dataset_of(text)


@pytest.mark.parametrize("key", ["iris", "wine", "breast-cancer", "digits"])
def test_an_example_has_the_published_values(key):
    original = getattr(originals, f"load_{key.replace('-', '_')}")()
    data = example(key)
    assert_array_equal(data.X, original.data)
    assert len(set(zip(data.y, original.target, strict=True))) == len(original.target_names)
    assert data.training.values.flags.f_contiguous


def test_penguins_keep_their_categories_and_gaps():
    data = example("penguins")
    assert np.isnan(data.training.values).sum() == 19
    assert data.X[0].tolist() == ["Torgersen", 39.1, 18.7, 181, 3750, "male"]
    assert np.isnan(data.X[3, -1])


def test_digits_are_images_only_with_all_their_pixels():
    imported = load_example("digits")
    assert example("digits").image_shape == (8, 8)
    fewer = imported.roles.with_features(imported.table, [1, 2])
    assert build_dataset(imported.table, fewer).image_shape is None


def test_no_example_raises_a_doubt():
    assert [load_example(each.key).doubts for each in EXAMPLES] == [()] * 5


def test_the_opening_example_imports_no_heavy_library():
    script = (
        "import sys; from bdr_workbench.datasets import *; i = load_example('iris');"
        "build_dataset(i.table, i.roles); print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    heavy = "pandas scipy sklearn charset_normalizer python_calamine pymatreader h5py arff rdata"
    assert not set(done.stdout.split()) & set(heavy.split())
