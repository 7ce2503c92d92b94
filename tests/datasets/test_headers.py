"""Headers that resemble data, and first columns that resemble row names."""

from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

from bdr_workbench.cli.arguments import command_parser
from bdr_workbench.datasets import Layout, import_files, import_text, load_dataset
from bdr_workbench.errors import InputError

SCATTERED = np.random.default_rng(0).choice(np.arange(20_000, 120_000), 60, replace=False)


def names_and_rows(text):
    table = import_text(text).table
    return ",".join(column.name for column in table.columns), len(table)


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("sex,smoker,disease", "m,smoker,yes\nf,non-smoker,no\n"),
        ("colour,size,edible", "red,big,edible\nwhite,small,poisonous\n"),
        ("age,smoker,disease", "51,smoker,yes\n43,non-smoker,no\n"),
        ("windy,play", "windy,no\ncalm,yes\n"),
        ("x,A,label", "0.5,A,no\n1.5,B,yes\n"),
    ],
)
def test_a_column_may_be_named_after_one_of_its_values(header, rows):
    assert names_and_rows(f"{header}\n{rows * 10}") == (header, 20)
    assert names_and_rows(rows * 10)[1] == 20


@pytest.mark.parametrize(
    ("first", "rows"),
    [
        ("green,big,long,a", "red,big,long,a\nwhite,small,short,b\n" * 15),
        ("0,1,no", "1,1,yes\n1,0,yes\n0,0,yes\n"),
        ("0,1,2,a", "3,1,2,a\n1,0,4,b\n" * 15),
        ("0,1", "0.5,0\n1.5,1\n" * 15),
    ],
)
def test_an_unusual_first_row_is_data(first, rows):
    assert names_and_rows(f"{first}\n{rows}")[1] == 1 + rows.count("\n")


def test_a_refusal_at_the_first_row_mentions_the_header(write):
    rows = "51.5,smoker\n43.5,other\n" * 10
    with pytest.raises(InputError, match=r"line 1 .* set it as the header row"):
        load_dataset(write(f"age,smoker\n{rows}"))
    with pytest.raises(InputError, match=r"line 21 .* leave it out\.$"):
        load_dataset(write(f"{rows}oops,smoker\n{rows}"))


@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize("width", [1, 2, 4])
@pytest.mark.parametrize("labels", ["words", "y"])
def test_pandas_numbers_beside_a_name_are_a_header(write, lab, index, width, labels):
    frame = pd.DataFrame(lab.X[:, :width]).assign(kind=getattr(lab, labels))
    data = load_dataset(write(frame.to_csv(index=index)))
    assert (data.label, data.X.tolist()) == ("kind", lab.X[:, :width].tolist())


@pytest.mark.parametrize("index", [None, np.arange(60), np.arange(60) * 7 % 60])
@pytest.mark.parametrize("width", [2, 4])
@pytest.mark.parametrize("labels", ["words", "y"])
def test_pandas_features_and_labels_in_two_files(write, lab, index, width, labels):
    x, y = lab.X[:, :width], getattr(lab, labels)
    paths = [
        write(pd.DataFrame(values, index).to_csv(index=index is not None), name)
        for values, name in ((x, "X.csv"), (y, "y.csv"))
    ]
    data = load_dataset(paths)
    assert (data.X.tolist(), data.y.tolist()) == (x.tolist(), y.tolist())
    assert len(data.class_names) == 3


def test_a_first_label_of_zero_stays_when_the_lengths_agree(write, write_rows, lab):
    features = write(pd.DataFrame(lab.X).to_csv(index=False), "X.csv")
    assert list(load_dataset(features, write_rows(lab.y - 1, "y.csv")).y) == list(lab.y - 1)


def test_a_first_column_of_distinct_whole_numbers_is_set_aside_until_it_is_chosen(write_rows, lab):
    path = write_rows(zip(SCATTERED, lab.X[:, 0], lab.words, strict=True), header="income,x,class")
    assert load_dataset(path).set_aside == ("income",)
    assert list(load_dataset(path, features=["income"]).X[:, 0]) == list(SCATTERED)


def test_the_column_that_pairs_two_files_is_an_id(write_rows, lab):
    features = write_rows(zip(SCATTERED, *lab.X.T[:2], strict=True), "a.csv", "bird,u,v")
    labels = write_rows(zip(SCATTERED[::-1], lab.y[::-1], strict=True), "b.csv", "bird,class")
    data = load_dataset(features, labels)
    assert (data.feature_names, list(data.y)) == (["u", "v"], list(lab.y))


@pytest.mark.parametrize("row_name", ['"{}"', '"car {}"'])
def test_row_names_that_the_header_leaves_out_have_no_position(write, row_name):
    rows = "".join(f'{row_name.format(n)} {n}.5 {n}.25 "{"ab"[n % 2]}"\n' for n in range(1, 9))
    data = load_dataset(write(f'"u" "v" "kind"\n{rows}'), label=3, features=[1, 2])
    assert (data.label, data.feature_names) == ("kind", ["u", "v"])


@pytest.mark.parametrize("units", ["-,,-,-", "-,-,-,-", ",,kg,g"])
def test_row_names_stay_aside_under_a_row_of_units(write, units):
    rows = "".join(f"{4 * n},{'FM'[n % 2]},{n}.5,{n}.25\n" for n in range(1, 13))
    data = load_dataset(write(f",sex,body,heart\n{units}\n{rows}"))
    assert (data.feature_names, data.class_names) == (["body", "heart"], ("F", "M"))


def test_every_field_of_the_layout_is_an_option():
    options = command_parser("inspect").parse_args(["a.mat", "--classes-in", "last axis"])
    assert {field.name for field in fields(Layout)} <= set(vars(options))
    assert options.classes_in == "last axis"


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("0,1,0", [f"0.{n + 11},1.{n + 11},{n % 2}" for n in range(40)]),
        ("0,1,2,rare", [f"{n % 5},{n % 3},{n % 4},{'ab'[n % 2]}" for n in range(40)]),
        ("green,huge,oval,yes", ["red,big,flat,yes", "blue,small,round,no"] * 20),
    ],
)
def test_a_first_row_that_could_be_data_is_never_taken_silently(write, first, rest):
    assert "could be data" in " ".join(import_files(write("\n".join([first, *rest]))).doubts)
