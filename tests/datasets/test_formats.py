import datetime
import pickle
import zipfile
from itertools import zip_longest

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
import rdata
import xlwt
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.io import savemat

from bdr_workbench.datasets import import_files, load_dataset
from bdr_workbench.errors import InputError

ARFF = """% A comment
@RELATION 'the weather'
@attribute 'wind speed'\tinteger [0,99]
@attribute sky { 'part cloud', clear}
@attribute day date "yyyy-MM-dd"
@attribute class {1,0}
@data
1.5,'part cloud',2024-01-01,1
?,clear,2024-01-02,0
% another
3,?,2024-01-03,1
"""


def save_workbook(path, sheets):
    sheets = {name: list(zip(*zip_longest(*rows), strict=True)) for name, rows in sheets.items()}
    if path.suffix == ".xls":
        book = xlwt.Workbook()
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for (row, column), cell in np.ndenumerate(pd.DataFrame(rows, dtype=object)):
                sheet.write(row, column, cell)
        book.save(path)
        return path
    with pd.ExcelWriter(path) as writer:
        for name, rows in sheets.items():
            pd.DataFrame(rows).to_excel(writer, sheet_name=name, header=False, index=False)
    return path


def labelled(X, labels):
    rows = zip(X.tolist(), labels.tolist(), strict=True)
    return [["a", "b", "c", "d", "kind"], *([*row, label] for row, label in rows)]


def save_hdf5_mat(path, variables):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            if sparse.issparse(value):
                item = file.create_group(name)
                item.update(data=value.data, ir=value.indices, jc=value.indptr)
                item.attrs["MATLAB_sparse"] = value.shape[0]
            elif value.dtype.kind == "U":
                cells = []
                for index, word in enumerate(value):
                    letters = np.array([[ord(letter)] for letter in word], np.uint16)
                    cells.append(file.create_dataset(f"#refs#/{index}", data=letters))
                    cells[-1].attrs["MATLAB_class"] = np.bytes_("char")
                item = file.create_dataset(
                    name, data=[[c.ref for c in cells]], dtype=h5py.ref_dtype
                )
            else:
                item = file.create_dataset(name, data=value.T)
            is_cell = value.dtype.kind == "U"
            item.attrs["MATLAB_class"] = np.bytes_("cell" if is_cell else "double")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_a_workbook_opens_on_its_data_sheet_below_the_titles(tmp_path, lab, suffix):
    rows = [["Lab 3"], [], *labelled(lab.X, lab.words)]
    sheets = {"Read me": [["Measured in May"], ["Do not edit"]], "Data": rows, "Empty": []}
    path = save_workbook(tmp_path / f"book{suffix}", sheets)
    data = load_dataset(path)
    assert_array_equal(data.X, lab.X)
    assert_array_equal(data.y, lab.words)
    layout = import_files(path).layout
    assert (layout.sheet, layout.header_row) == ("Data", 3)


def test_rival_sheets_are_a_doubt_and_one_can_be_chosen(tmp_path, lab):
    sheets = {"May": labelled(lab.X, lab.y), "June": labelled(lab.X_test, lab.y_test)}
    path = save_workbook(tmp_path / "book.xlsx", sheets)
    assert "June" in import_files(path).doubts[0]
    assert_array_equal(load_dataset(path, sheet="June").X, lab.X_test)
    with pytest.raises(InputError, match=r"no sheet “July”.*“May” and “June”"):
        load_dataset(path, sheet="July")


def test_sheets_named_train_and_test_are_a_split(tmp_path, lab):
    sheets = {"Test": labelled(lab.X_test, lab.y_test), "Training": labelled(lab.X, lab.y)}
    data = load_dataset(save_workbook(tmp_path / "book.xlsx", sheets))
    assert_array_equal(data.X, lab.X)
    assert_array_equal(data.test.values, lab.X_test)


def test_spreadsheet_dates_errors_booleans_and_numbers_as_text_are_understood(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["when", "x", "class"])
    for day, x in enumerate([1.5, "2.5", "#DIV/0!", 4], 1):
        book.active.append([datetime.date(2024, 1, day), x, day % 2 == 0])
    book.save(tmp_path / "book.xlsx")
    data = load_dataset((tmp_path / "book.xlsx").rename(tmp_path / "misnamed.xls"))
    assert_array_equal(data.X.ravel(), [1.5, 2.5, np.nan, 4])
    assert (data.class_names, data.set_aside) == (("FALSE", "TRUE"), ("when",))


@pytest.mark.parametrize("options", [{"format": "4"}, {}, {"do_compression": True}])
def test_matlab_files_of_versions_4_to_7_open(tmp_path, lab, options):
    savemat(tmp_path / "lab.mat", {"X": lab.X, "y": lab.y * 1.0, "n": 60.0}, **options)
    data = load_dataset(tmp_path / "lab.mat")
    assert_array_equal(data.X, lab.X)
    assert_array_equal(data.y, lab.y)


@pytest.mark.parametrize("store", [np.asarray, sparse.csc_array])
def test_matlab_7_3_files_open_with_cell_strings(tmp_path, lab, store):
    save_hdf5_mat(tmp_path / "lab.mat", {"meas": store(lab.X), "species": lab.words})
    data = load_dataset(tmp_path / "lab.mat")
    assert_array_equal(data.X, lab.X)
    assert_array_equal(data.y, lab.words)


MATLAB_SHAPES = {
    "cell strings": lambda lab: {"m": lab.X, "s": lab.words.astype(object)},
    "char matrix": lambda lab: {"m": lab.X, "s": lab.words},
    "sparse": lambda lab: {"m": sparse.csc_array(lab.X), "s": lab.words},
    "struct": lambda lab: {"lab": {"inner": {"m": lab.X}, "s": lab.words.astype(object)}},
    "struct array": lambda lab: {
        "s": np.array(list(zip(lab.X, lab.words, strict=True)), [("x", object), ("kind", object)])
    },
    "cell table": lambda lab: {"c": np.array(labelled(lab.X, lab.words), object)},
}


@pytest.mark.parametrize("variables", MATLAB_SHAPES.values(), ids=MATLAB_SHAPES)
def test_matlab_containers_are_opened(tmp_path, lab, variables):
    savemat(tmp_path / "lab.mat", variables(lab))
    data = load_dataset(tmp_path / "lab.mat")
    assert_array_equal(data.X, lab.X)
    assert_array_equal(data.y, lab.words)


def test_a_matlab_table_is_refused_with_a_remedy(tmp_path):
    save_hdf5_mat(tmp_path / "lab.mat", {"T": np.array([[0xDD000000, 2, 1, 1, 1, 1]], np.uint32)})
    with h5py.File(tmp_path / "lab.mat", "r+") as file:
        file["T"].attrs["MATLAB_class"] = np.bytes_("table")
    with pytest.raises(InputError, match="writetable"):
        load_dataset(tmp_path / "lab.mat")


def test_numpy_arrays_open_alone_zipped_structured_or_sparse(tmp_path, lab):
    np.save(tmp_path / "all.npy", np.column_stack([lab.X, lab.y]))
    np.savez_compressed(tmp_path / "pair.npz", lab.X, lab.y)
    np.save(tmp_path / "records.npy", np.rec.fromarrays([*lab.X.T, lab.y], names="a,b,c,d,class"))
    sparse.save_npz(tmp_path / "X.npz", sparse.csr_array(lab.X))
    np.save(tmp_path / "y.npy", lab.y.astype("S"))
    for names in (["all.npy"], ["pair.npz"], ["records.npy"], ["X.npz", "y.npy"]):
        data = load_dataset([tmp_path / name for name in names])
        assert_array_equal(data.X, lab.X)
        assert_array_equal(data.y, lab.y)


def test_pickles_are_refused(tmp_path, write, lab):
    np.savez(tmp_path / "objects.npz", X=lab.X, y=lab.words.astype(object))
    for path in (tmp_path / "objects.npz", write(pickle.dumps([1, 2]), "data.pkl")):
        with pytest.raises(InputError, match="never loaded"):
            load_dataset(path)


def test_a_text_file_that_starts_with_a_euro_sign_is_no_pickle(write):
    assert load_dataset(write("€,class\n1.5,a\n2.5,b\n".encode("cp1252"))).feature_names == ["€"]


def test_dense_arff_keeps_its_declared_kinds(write):
    data = load_dataset(write(ARFF, "weather"))
    assert [(f.name, f.categories) for f in data.features] == [
        ("wind speed", None),
        ("sky", ("clear", "part cloud")),
    ]
    assert_array_equal(data.training.values, [[1.5, 1], [np.nan, 0], [3, np.nan]])
    assert list(data.y) == [1, 0, 1]


def test_sparse_arff_leaves_out_zeros_and_first_values(write):
    header = "@relation r\n@attribute a real\n@attribute b real\n@attribute c {no,yes}\n@data\n"
    data = load_dataset(write(header + "{0 1.5, 2 yes}\n{1 2.5}\n{}\n"))
    assert_array_equal(data.X, [[1.5, 0], [0, 2.5], [0, 0]])
    assert list(data.y) == ["yes", "no", "no"]


@pytest.mark.parametrize(
    ("row", "message"),
    [("x,clear,2024-01-02,0", "Line 9.*“x”.*“wind speed”"), ("1,clear", "Line 9.*2 values")],
)
def test_a_bad_arff_row_is_reported_with_its_place(write, row, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write(ARFF.replace("?,clear,2024-01-02,0", row)))


@pytest.mark.parametrize(
    "header",
    ["ill\tage\tward\twho\nd\tc\t1 2\ts\nclass\t\t\tmeta\n", "cD#ill\tC#age\tD#ward\tmS#who\n"],
)
def test_orange_headers_give_kinds_and_roles(write, header):
    data = load_dataset(write(header + "0\t61\t1\tAnn\n1\t?\t2\tBob\n", "heart.tab"))
    assert [(f.name, f.kind) for f in data.features] == [
        ("age", "numeric"),
        ("ward", "categorical"),
    ]
    assert (data.label, data.set_aside) == ("ill", ("who",))
    assert_array_equal(data.training.values, [[61, 0], [np.nan, 1]])


def test_libsvm_fills_in_zeros_also_in_a_narrower_test_file(write):
    train = write("+1 1:0.5 3:2 # first\n-1 2:1.5\n", "scale")
    data = load_dataset(train, write("-1 1:4\n", "scale.t"))
    assert_array_equal(data.X, [[0.5, 0, 2], [0, 1.5, 0]])
    assert_array_equal(data.test.values, [[4, 0, 0]])
    assert data.class_names == ("-1", "1")


def test_a_bad_libsvm_pair_is_reported_with_its_place(write):
    with pytest.raises(InputError, match=r"Line 9 .*“2:x” in column 3"):
        load_dataset(write("1 1:1 2:2\n" * 8 + "2 1:1 2:x\n"))


def test_a_column_of_clock_times_is_not_libsvm(write):
    assert load_dataset(write("1.5 10:30 1\n2.5 11:45 2\n")).set_aside == ("column 2",)


@pytest.mark.parametrize("compression", ["gzip", "bzip2", "xz", None])
def test_r_data_frames_keep_factors_and_missing_values(tmp_path, compression):
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None, 3], "Int32"),
            "size": pd.Categorical(["small", None, "big"], ["small", "big"]),
            "class": pd.Categorical(["10", "2", "10"]),
        }
    )
    rdata.write_rda(tmp_path / "a.rda", {"frame": frame}, compression=compression)
    rdata.write_rds(tmp_path / "a.rds", frame, compression=compression)
    for name in ("a.rda", "a.rds"):
        data = load_dataset(tmp_path / name)
        assert_array_equal(data.training.values, [[1, 1], [np.nan, np.nan], [3, 0]])
        assert data.class_names == ("2", "10")


def test_an_r_list_of_a_matrix_and_a_factor_opens(tmp_path, lab):
    rdata.write_rds(tmp_path / "a.rds", {"x": lab.X, "y": pd.Categorical(lab.words)})
    data = load_dataset(tmp_path / "a.rds")
    assert_array_equal(data.X, lab.X)
    assert_array_equal(data.y, lab.words)


def test_a_truncated_file_of_any_binary_format_is_an_input_error(tmp_path, lab):
    savemat(tmp_path / "a.mat", {"X": lab.X, "y": lab.y}, do_compression=True)
    save_hdf5_mat(tmp_path / "b.mat", {"X": lab.X, "y": lab.y})
    np.savez(tmp_path / "a.npz", X=lab.X, y=lab.y)
    np.save(tmp_path / "a.npy", np.column_stack([lab.X, lab.y]))
    rdata.write_rds(tmp_path / "a.rds", {"x": lab.X, "y": lab.y})
    save_workbook(tmp_path / "a.xlsx", {"Data": labelled(lab.X, lab.y)})
    save_workbook(tmp_path / "a.xls", {"Data": labelled(lab.X, lab.y)})
    for path in list(tmp_path.iterdir()):
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
        with pytest.raises(InputError, match=f"{path.name} is damaged"):
            load_dataset(path)


def test_a_zip_archive_and_a_folder_are_named_for_what_they_are(tmp_path):
    with zipfile.ZipFile(tmp_path / "lab.zip", "w") as archive:
        archive.writestr("data.csv", "1,a\n")
    with pytest.raises(InputError, match="Unpack it"):
        load_dataset(tmp_path / "lab.zip")
    with pytest.raises(InputError, match="folder"):
        load_dataset(tmp_path)
