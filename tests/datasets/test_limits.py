import gzip
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import rdata
from scipy import sparse
from scipy.io import savemat

from bdr_workbench.datasets import limits, load_dataset
from bdr_workbench.errors import InputError


def assert_refused_cheaply(path, unit):
    with pytest.raises(InputError, match=f"too large: .* {unit}, and the limit is"):
        load_dataset(path)  # the first load also imports the reader's library
    tracemalloc.start()
    try:
        with pytest.raises(InputError):
            load_dataset(path)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


def test_too_many_rows_of_text_are_refused(write):
    assert_refused_cheaply(write(gzip.compress(b"1,a\n2,b\n" * 5_000_001, 1)), "rows")


def test_too_many_columns_of_text_are_refused(write):
    assert_refused_cheaply(write(("1.5," * 10_000 + "a\n") * 3), "columns")


def test_a_huge_libsvm_index_is_refused(write):
    assert_refused_cheaply(write("1 1:1 2000000000:1\n2 2:1\n"), "columns")
    assert_refused_cheaply(write("1 1:1 90000000000:1\n2 2:1\n"), "columns")


def test_a_sparse_matrix_is_measured_as_if_dense(tmp_path):
    matrix = sparse.eye_array(100_000, 5_000, format="csc")
    savemat(tmp_path / "a.mat", {"X": matrix, "y": np.arange(100_000) % 2})
    assert_refused_cheaply(tmp_path / "a.mat", "cells")


def test_sparse_arff_is_measured_as_if_dense(write):
    attributes = "".join(f"@attribute a{n} real\n" for n in range(5_000))
    assert_refused_cheaply(write(f"@relation r\n{attributes}@data\n" + "{0 1}\n" * 50_000), "cells")


def test_a_compressed_array_is_refused_by_its_header(tmp_path):
    header = {"descr": "<f8", "fortran_order": False, "shape": (1_000_000, 1_000)}
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive, archive.open("X.npy", "w") as file:
        np.lib.format.write_array_header_1_0(file, header)
    assert_refused_cheaply(tmp_path / "a.npz", "cells")


def test_a_sheet_with_a_cell_in_the_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "a.xlsx")
    assert_refused_cheaply(tmp_path / "a.xlsx", "cells")


def test_unpacking_stops_at_the_limit(tmp_path, write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    savemat(tmp_path / "a.mat", {"s": {"X": np.zeros((1000, 10))}}, do_compression=True)
    assert_refused_cheaply(tmp_path / "a.mat", "bytes")
    assert_refused_cheaply(write(gzip.compress(b"1,a\n" * 10_000)), "bytes")


def test_formatting_in_the_far_corner_of_a_sheet_does_not_count(tmp_path):
    book = openpyxl.Workbook()
    for row in range(6):
        book.active.append([row + 0.5, "ab"[row % 2]])
    book.active["XFD1048576"].number_format = "0.0"
    book.save(tmp_path / "a.xlsx")
    assert len(load_dataset(tmp_path / "a.xlsx").training) == 6


def test_repeated_cells_of_an_ods_sheet_are_counted(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr(
            "content.xml",
            '<table:table table:name="a"><table:table-row table:number-rows-repeated="1000000">'
            '<table:table-cell table:number-columns-repeated="1000" office:value-type="float" '
            'office:value="1"/></table:table-row></table:table>',
        )
    assert_refused_cheaply(tmp_path / "a.ods", "cells")


def test_an_array_inside_a_struct_is_refused_by_its_header(tmp_path, write):
    savemat(tmp_path / "a.mat", {"s": {"X": np.zeros((7, 3))}})
    small, huge = (np.array(shape, np.int32).tobytes() for shape in ((7, 3), (10**6, 10**3)))
    assert_refused_cheaply(write((tmp_path / "a.mat").read_bytes().replace(small, huge)), "cells")


@pytest.mark.parametrize(("limit", "unit"), [("MAX_ROWS", "rows"), ("MAX_CELLS", "cells")])
def test_an_r_data_frame_is_refused_before_it_is_parsed(tmp_path, monkeypatch, limit, unit):
    frame = pd.DataFrame({"a": pd.Categorical(["p", "q"] * 300), "b": pd.Categorical(["r"] * 600)})
    rdata.write_rda(tmp_path / "a.rda", {"frame": frame})
    monkeypatch.setattr(limits, limit, 1000 if unit == "cells" else 500)
    monkeypatch.delattr(rdata.parser, "parse_data")
    assert_refused_cheaply(tmp_path / "a.rda", unit)
