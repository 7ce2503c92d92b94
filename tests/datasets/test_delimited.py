import bz2
import gzip
import lzma

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from bdr_workbench.datasets import Layout, import_files, import_text, load_dataset, read_text
from bdr_workbench.errors import InputError

BODY = "1.5,20.25,café\n2.5,,thé\n-3.5,1040.5,café\n4.5,0.125,thé\n5.5,7,café\n6.25,8,thé\n"
CLEAN = "height,mass,drink\n" + BODY
VALUES = [[1.5, 20.25], [2.5, np.nan], [-3.5, 1040.5], [4.5, 0.125], [5.5, 7], [6.25, 8]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
FILLED = CLEAN.replace(",,", ",?,")


def quote_all(text, mark):
    rows = (line.split(",") for line in text.splitlines())
    return "\n".join(",".join(mark + cell + mark for cell in row) for row in rows)


SAME_TABLE = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "spaces around commas": CLEAN.replace(",", " , "),
    "runs of spaces": "  " + FILLED.replace(",", "   ").replace("\n", " \n  "),
    "doubled tabs": FILLED.replace(",", "\t").replace("4.5\t", "4.5\t\t"),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and spaces": GERMAN.replace(";;", ";?;").replace(";", " "),
    "quoted decimal commas": quote_all(CLEAN, '"').replace(".", ","),
    "thousands": CLEAN.replace("1040.5", '"1,040.5"'),
    "German thousands": GERMAN.replace("1040", "1.040"),
    "French thousands": GERMAN.replace("1040", "1\u202f040"),
    "typographic minus": CLEAN.replace("-", "−"),
    "Fortran exponent": CLEAN.replace("1040.5", "1.0405D+03"),
    "double quotes": quote_all(CLEAN, '"'),
    "single quotes": quote_all(CLEAN, "'"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 1),
    "UTF-8 with a BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "sep line": "sep=;\n" + GERMAN,
    "titles": "Lab 3\nMeasured on Monday, by group 2\n\n" + CLEAN,
    "padded titles": "Lab 3,,\n,,\n" + CLEAN,
    "comments": '# a, "b\n% c\n' + CLEAN.replace("4.5,", "# half way\n4.5,") + "# end\n",
    "commented header": "# " + CLEAN,
    "commented header and spaces": "# " + FILLED.replace(",", " "),
    "units row": "height,mass,drink\ncm,g,\n" + BODY,
    "rule under the header": "height,mass,drink\n-----------\n" + BODY,
    "fenced": f"```csv\n{GERMAN}```\n",
    "size line": "6,2\n" + CLEAN,
    "empty rows": CLEAN.replace("\n4.5", "\n\n,,\n  \n4.5") + "\n\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": "height,mass,drink\n" + BODY.replace("\n", ",\n"),
    "empty margin": "," + CLEAN.replace("\n", "\n,"),
    "total": CLEAN + "Total,1075.875,\n",
    "remark": CLEAN + "Source: our own measurements\n",
    "DOS end of file": CLEAN + "\x1a",
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    **{
        f"missing as {marker}": CLEAN.replace(",,", f",{marker},")
        for marker in ("?", "NA", "na", "N/A", "NaN", "NAN", "null", "None", "#N/A", "-", ".")
    },
}


@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(write, content):
    data = load_dataset(write(content, "table"))
    assert data.feature_names == ["height", "mass"]
    assert data.label == "drink"
    assert_array_equal(data.X, VALUES)
    assert list(data.y) == ["café", "thé"] * 3


@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_stored_layout_reads_the_table_as_the_guess_did(write, content):
    path = write(content)
    table = import_files(path, import_files(path).layout).table
    assert_array_equal(table.column("mass").values, np.array(VALUES)[:, 1])


def test_a_pasted_table_reads_like_a_file():
    imported = import_text(CLEAN.replace(",", "\t").replace("\n", "\r\n"))
    assert imported.roles.features == ("height", "mass")
    assert imported.table.column("mass").text(2) == "1040.5"
    assert not imported.doubts


def test_decimal_commas_without_a_header_are_two_numbers_and_a_label(write):
    data = load_dataset(write("1,5;2,5;a\n3,5;4,5;b\n"))
    assert_array_equal(data.X, [[1.5, 2.5], [3.5, 4.5]])


def test_one_column_of_decimal_commas_is_one_column(write):
    data = load_dataset(write("t\n1,5\n2,25\n", "a.csv"), write("t\n3,5\n4\n", "b.csv"))
    assert_array_equal(data.X, [[1.5], [2.25], [3.5], [4]])
    data = load_dataset(write("1,5\n2,05\n", "a.csv"), write("3,5\n4,01\n", "b.csv"))
    assert_array_equal(data.X, [[1.5], [2.05], [3.5], [4.01]])


def test_a_comma_that_could_mark_thousands_or_decimals_is_a_doubt(write):
    path = write("x\tkind\n1,234\ta\n2,500\tb\n")
    assert "line 2" in import_files(path).doubts[0]
    assert_array_equal(load_dataset(path, decimal=",").X, [[1.234], [2.5]])
    assert_array_equal(load_dataset(path, decimal=".").X, [[1234], [2500]])


def test_a_point_that_could_mark_thousands_beside_semicolons_is_a_doubt(write):
    path = write("x;kind\n950;a\n1.200;b\n12.500;a\n800;b\n")
    assert "line 3" in import_files(path).doubts[0]
    assert_array_equal(load_dataset(path, decimal=",").X.ravel(), [950, 1200, 12500, 800])


@pytest.mark.parametrize("names", [("NA", "EU", "AS"), ("None", "Some"), ("T", "F"), ("+", "-")])
def test_classes_that_look_like_markers_stay_classes(write_rows, names):
    data = load_dataset(write_rows([(n + 0.5, name) for n, name in enumerate(names * 3)]))
    assert tuple(data.y) == names * 3


def test_odd_class_names_are_kept_as_typed(write_rows):
    names = ("<=50K", "$5-$10", "_other", "<b>x</b>", "=1+1", "1_000", "#", "%")
    rows = [(name, n + 0.5) for n, name in enumerate(names * 3)]
    assert tuple(load_dataset(write_rows(rows, header="class,x")).y) == names * 3


@pytest.mark.parametrize("labels", [("1", "2", "NA"), ("setosa", "virginica", "NA")])
def test_a_bare_na_among_other_labels_is_missing_and_counted(write_rows, labels):
    data = load_dataset(write_rows([(n + 0.5, label) for n, label in enumerate(labels * 3)]))
    assert data.class_names == labels[:2]
    assert "Left out 3 rows without a label." in data.notes


def test_a_fraction_after_30000_whole_numbers_is_kept(write):
    path = write("x,class\n" + "7,a\n8,b\n" * 15_000 + "1.5,a\n")
    assert load_dataset(path).X[-1, 0] == 1.5


def test_a_header_of_numbers_is_a_header(write):
    data = load_dataset(write("400,450,class\n0.1,0.2,a\n0.3,0.4,b\n0.2,0.1,a\n"))
    assert data.feature_names == ["400", "450"]


def test_the_numbered_header_of_pandas_is_a_header(write):
    data = load_dataset(write("0,1,2\n0.1,0.2,1\n0.3,0.4,0\n0.2,0.1,1\n"))
    assert len(data.y) == 3


@pytest.mark.parametrize(
    "text",
    [
        '"x" "kind"\n"1" 0.5 "a"\n"2" 1.5 "b"\n"4" 2.5 "a"\n',
        '"","x","kind"\n"1",0.5,"a"\n"2",1.5,"b"\n"4",2.5,"a"\n',
        "x,kind\nann,0.5,a\nbob,1.5,b\ncy,2.5,a\n",
    ],
)
def test_row_names_are_set_aside(write, text):
    data = load_dataset(write(text))
    assert (data.feature_names, data.set_aside) == (["x"], ("row names",))
    assert_array_equal(data.X.ravel(), [0.5, 1.5, 2.5])


@pytest.mark.parametrize("first", ["#N/A,2.5,a", "?,?,a", "1.5,2.5,rare", "1.5,2.5,"])
def test_an_unusual_first_row_is_still_data(write, first):
    imported = import_files(write(first + "\n" + "1.25,2.75,a\n3.5,4.5,b\n" * 4))
    assert len(imported.table) == 9


@pytest.mark.parametrize("header", ["", "class,a,b,c,d,e\n"])
def test_a_first_row_that_is_mostly_empty_is_data_and_a_short_one_is_ragged(write, header):
    body = "cat,1.5,2,3,4,5\ndog,2.5,3,4,5,6\n" * 3
    assert len(import_files(write(header + "cat,,,,,\n" + body)).table) == 7
    with pytest.raises(InputError, match="ragged"):
        import_files(write(header + "cat,1.5\n" + body))


def test_a_header_can_leave_the_label_in_front_unnamed(write):
    data = load_dataset(write(";;; notes\nred,blue\n" + "SKY,1.5,2.5\nGRASS,3.5,4.5\n" * 3))
    assert (data.feature_names, data.class_names) == (["red", "blue"], ("GRASS", "SKY"))


def test_a_table_of_words_has_a_header_only_if_its_first_row_is_new(write):
    body = "sunny,hot,no\nrain,mild,yes\nsunny,mild,yes\nrain,hot,no\n" * 2
    assert len(import_files(write(body)).table) == 8
    assert load_dataset(write("outlook,heat,play\n" + body)).label == "play"


def test_repeated_and_empty_names_are_made_distinct(write):
    data = load_dataset(write("x,x,,class\n1.5,2.5,3.5,a\n4.5,5.5,6.5,b\n"))
    assert data.feature_names == ["x", "x (2)", "column 3"]


def test_quoted_fields_hold_separators_quotes_and_line_breaks(write):
    data = load_dataset(write('x,class\n1.5,"a, ""b"""\n2.5,"c\nd"\n'))
    assert data.class_names == ('a, "b"', "c\nd")


def test_percent_and_currency_signs_leave_numbers(write):
    imported = import_files(write('share,price,class\n12%,"$1,200.50",a\n7.5%,$3,b\n'))
    assert_array_equal(imported.table.column("price").values, [1200.5, 3])
    assert imported.table.column("share").text(1) == "7.5%"


def test_numbers_mixed_with_a_frequent_word_are_categories(write):
    data = load_dataset(write("doors,class\n" + "2,a\n4,b\nmore,a\n" * 5))
    assert data.features[0].categories == ("2", "4", "more")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("0.125", "oops"), "“mass”.*line 5.*“oops”"),
        (CLEAN.replace("4.5,0.125,thé", "4.5,0.125"), "line 5.*2 fields.*“drink”"),
        (CLEAN.replace("0.125", "0,125"), "line 5.*4 fields"),
        (BODY.replace("1.5,20.25,café", "1.5,20.25"), "line 1.*2 fields"),
        (CLEAN.replace("0.125,thé", '0.125,"thé'), "line 5.*quote"),
        (CLEAN.replace("0.125", "inf"), "“mass” is infinite in data row 4"),
        ("oops,a\n" + "1.5,a\n2.5,b\n" * 3, "line 1.*“oops”"),
        ("height,drink\n" + BODY, "2 names.*3 fields"),
        ("height,mass,drink\n", "no rows"),
        ("", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x81", "neither text nor"),
    ],
)
def test_a_fault_is_reported_with_its_place(write, text, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write(text))


def test_a_stray_word_or_a_code_can_be_declared_missing(write):
    path = write(CLEAN.replace(",,", ",-999,").replace("0.125", "lost"))
    imported = import_files(path)
    offered = next(choice for choice in imported.choices if choice.field == "missing")
    assert [option.value for option in offered.options] == ["lost"]
    assert np.isnan(load_dataset(path, missing=["lost", "-999"]).X[:, 1]).sum() == 2


@pytest.mark.parametrize("slip", ["Café", "ca fé", "cafe\u0301", "café "])
def test_labels_that_differ_by_case_or_spaces_are_merged_and_reported(write, slip):
    path = write(CLEAN.replace("7,café", f"7,{slip}"))
    data = load_dataset(path)
    assert data.class_names == ("café", "thé")
    assert any("line 6 of data.csv, column “drink”" in note for note in data.notes)


def test_near_identical_labels_can_be_kept_apart(write):
    path = write(CLEAN.replace("7,café", "7,Café"))
    assert load_dataset(path, merge_spellings=False).class_names == ("Café", "café", "thé")


def test_short_codes_that_differ_by_case_are_different_classes(write):
    data = load_dataset(write("x,class\n" + "1.5,AA\n2.5,Aa\n3.5,aa\n" * 3))
    assert data.class_names == ("AA", "Aa", "aa")


def test_the_header_row_and_the_separator_can_be_given(write):
    path = write("1:2:3\n4:5:1\n6:7:2\n")
    imported = import_files(path, Layout(separator=":", header_row=1))
    assert [column.name for column in imported.table.columns] == ["1", "2", "3"]
    assert len(import_files(path, Layout(separator=":", header_row=0)).table) == 3


def test_a_names_file_names_the_columns_of_the_data_file_beside_it(write):
    names = write("| notes\nyes, no.\n\nage: continuous.\nrank: 1, 2, 3.\n", "jobs.names")
    path = write("31.5,1,yes\n42.5,3,no\n", "jobs.data")
    for data in (load_dataset(path), load_dataset(names, path)):
        assert [(f.name, f.kind) for f in data.features] == [
            ("age", "numeric"),
            ("rank", "categorical"),
        ]


def test_a_names_file_of_prose_is_ignored(write):
    write("1. Title: Jobs\n2. Sources: none\n3. Rows: 2\n", "jobs.names")
    data = load_dataset(write("31.5,1.5,yes\n42.5,3.5,no\n", "jobs.data"))
    assert data.feature_names == ["column 1", "column 2"]


def test_read_text_decodes_and_names_a_file_that_is_not_there(write, tmp_path):
    assert read_text(write("0,∞\r\n".encode("utf-16"))) == "0,∞\n"
    with pytest.raises(InputError, match=r"Cannot open .*absent\.csv"):
        read_text(tmp_path / "absent.csv")
