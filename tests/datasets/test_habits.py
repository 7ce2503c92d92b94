"""Tables as other programs write them, and as people keep them in spreadsheets."""

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal

from bdr_workbench.datasets import import_files, load_dataset


def rows_of(lab, labels):
    return [[*row, label] for row, label in zip(lab.X.tolist(), labels, strict=True)]


def sheet_of(path, rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(path)
    return path


@pytest.mark.parametrize("header", [None, "a b c d fish"])
@pytest.mark.parametrize("names", [("cod", "salmon", "sea bass"), ("Iris a", "Iris b", "Iris c")])
def test_a_label_keeps_its_space_in_a_table_separated_by_spaces(write_rows, lab, names, header):
    path = write_rows(rows_of(lab, np.array(names)[lab.y - 1]), header=header, separator=" ")
    data = load_dataset(path)
    assert data.class_names == names
    assert_array_equal(data.X, lab.X)
    assert bool(import_files(path).doubts) == (header is None)


def test_neighbouring_columns_of_categories_stay_apart(write):
    rows = "".join(f"{n}.5 {'uv'[n % 2]} {'pqr'[n % 3]}\n" for n in range(30))
    assert len(load_dataset(write(rows)).features) == 2


def test_an_unquoted_time_stamp_is_one_field(write):
    rows = "".join(f"{n}.5 2024-01-31 12:00:{n:02} {'pq'[n % 2]}\n" for n in range(30))
    data = load_dataset(write("x time class\n" + rows))
    assert (data.feature_names, data.set_aside) == (["x"], ("time",))


def test_lines_such_as_1_comma_5_are_a_doubt_that_the_decimal_mark_settles(write):
    paths = [write("1,5\n2,7\n3,25\n1,9\n", "cats.txt"), write("5,5\n6,1\n7,8\n5,4\n", "dogs.txt")]
    assert any("“1,5” was read as two numbers" in doubt for doubt in import_files(paths).doubts)
    assert load_dataset(paths, decimal=",").X[:4].ravel().tolist() == [1.5, 2.7, 3.25, 1.9]


def test_counts_beside_a_yes_no_label_are_no_doubt(write):
    assert not import_files(write("".join(f"{n % 7},{n % 2}\n" for n in range(30)))).doubts


@pytest.mark.parametrize("names", ["ant,bee,wasp", "ant,bee"])
def test_a_first_line_of_sizes_and_class_names_is_no_header(write_rows, lab, names):
    imported = import_files(write_rows(rows_of(lab, lab.y), header=f"60,4,{names}"))
    assert (len(imported.table), imported.roles.label, imported.doubts) == (60, "column 5", ())


@pytest.mark.parametrize(
    "text",
    [
        "sun\nrain\nrain\n" * 20,
        "0\n1\n1\n" * 20,
        "weather\n" + "S\nR\nR\n" * 20,
        '"","x"\n' + "".join(f'"{n + 1}","{"SRR"[n % 3]}"\n' for n in range(60)),
    ],
)
def test_a_column_of_states_is_a_label_without_features(write, text):
    imported = import_files(write(text))
    assert (len(imported.table), imported.roles.features, imported.doubts) == (60, (), ())


def test_long_record_numbers_are_an_id_even_when_a_few_recur(write):
    rows = "".join(f"{1000025 + 37 * (n % 95)},{n % 10},{n % 7},{n % 2}\n" for n in range(100))
    assert load_dataset(write(rows)).set_aside == ("column 1",)


def test_codes_at_both_ends_of_a_table_of_codes_are_a_doubt(write_rows):
    codes = np.random.default_rng(0).integers(0, 2, (60, 8))
    assert "“column 1” could be it too" in import_files(write_rows(codes)).doubts[0]


def test_statistics_under_a_table_are_skipped_with_a_doubt_each(tmp_path, lab):
    footer = [[name, 1, 2, 3] for name in ("Mean", "SD", "Min", "Max")]
    path = sheet_of(tmp_path / "a.xlsx", [[*"abcd", "class"], *rows_of(lab, lab.words), *footer])
    assert_array_equal(load_dataset(path).X, lab.X)
    assert len(import_files(path).doubts) == 4


def test_a_last_row_about_max_is_data(write):
    rows = "".join(f"{name},1.5,{'ab'[n % 2]}\n" for n, name in enumerate([*"ABCDEF", "Max"]))
    assert len(import_files(write("who,x,class\n" + rows)).table) == 7


def test_sums_beside_a_table_are_no_features(tmp_path, lab):
    rows = [[*"abcd", "class"], *rows_of(lab, lab.words)]
    rows[1] += [None, "mean", 3.5]
    rows[2] += [None, "sd", 0.5]
    assert load_dataset(sheet_of(tmp_path / "a.xlsx", rows)).feature_names == [*"abcd"]


def test_a_label_merged_down_its_rows_labels_them_all(tmp_path):
    rows = [["class", "x"], *([{0: "ant", 4: "bee"}.get(n), n + 0.5] for n in range(10))]
    merged = sheet_of(tmp_path / "a.xlsx", rows, ["A2:A5", "A6:A11"])
    assert load_dataset(merged).y.tolist() == ["ant"] * 4 + ["bee"] * 6
    assert "Most rows have no value" in import_files(sheet_of(tmp_path / "b.xlsx", rows)).doubts[0]
