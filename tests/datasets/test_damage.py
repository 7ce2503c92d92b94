"""Whatever is done to a file, it loads or is refused with an InputError."""

import random
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
import rdata
from scipy import sparse
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file

from bdr_workbench.datasets import load_dataset
from bdr_workbench.errors import InputError

X, Y = np.random.default_rng(0).random((9, 2)).round(2), np.arange(9) % 2
FRAME = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "class": pd.Categorical(["p", "q", "r"] * 3)})
ROWS = FRAME.to_csv(index=False, header=False)
NESTED = {"s": {"X": sparse.csc_array(X), "names": np.array(["a", "bc"], object)}, "y": Y}
ARFF = "@relation r\n@attribute a real\n@attribute b real\n@attribute c {p,q,r}\n@data\n"
WRITERS = {
    "a.csv": FRAME.to_csv,
    "a.txt": lambda path: path.write_text(ROWS.replace(",", " ").replace("q", "q q")),
    "a.tab": lambda path: path.write_text(f"a,b,c\nc,c,d\n,,class\n{ROWS}".replace(",", "\t")),
    "a.arff": lambda path: path.write_text(ARFF + ROWS),
    "a.svm": lambda path: dump_svmlight_file(X, Y, str(path)),
    "a.mat": lambda path: savemat(path, NESTED),
    "packed.mat": lambda path: savemat(path, NESTED, do_compression=True),
    "old.mat": lambda path: savemat(path, {"X": X, "y": Y * 1.0}, format="4"),
    "a.npy": lambda path: np.save(path, np.column_stack([X, Y])),
    "a.npz": lambda path: np.savez(path, X=X, y=Y),
    "a.rds": lambda path: rdata.write_rds(path, FRAME, compression=None),
    "a.xlsx": FRAME.to_excel,
}


def damaged(content, seed):
    choose = random.Random(seed)
    data = bytearray(content)
    for _ in range(choose.choice([1, 2, 5])):
        at = choose.randrange(len(data))
        byte = choose.choice([0, 255, choose.randrange(20), choose.randrange(256), *b'\n", '])
        data[at : at + choose.choice([1, 1, 1, 0, 9])] = [byte]
    return bytes(data if seed % 10 else data[: choose.randrange(len(data))])


@pytest.mark.parametrize("name", WRITERS)
def test_a_damaged_file_loads_or_is_refused(tmp_path, name):
    WRITERS[name](path := tmp_path / name)
    assert len(load_dataset(path).training) == 9
    content = path.read_bytes()
    for seed in range(300 if name == "a.mat" else 50):
        path.write_bytes(damaged(content, seed))
        with suppress(InputError):
            load_dataset(path)


def test_any_jumble_of_cells_loads_or_is_refused(write):
    choose = random.Random(0)
    cells = ["", "1", "2", "0.5", "1,5", "a", "a b", "class", "NA", "#", '"', "Mean", "1:2", "²"]
    for _ in range(400):
        separator, width = choose.choice(",; \t"), choose.randint(1, 5)
        columns = [choose.sample(cells, choose.randint(1, 3)) for _ in range(width)]
        rows = [choose.choices(cells, k=width)]
        rows += [map(choose.choice, columns) for _ in range(choose.randrange(12))]
        with suppress(InputError):
            load_dataset(write("\n".join(map(separator.join, rows))))


def test_an_unknown_element_type_in_a_mat_file_is_damage(tmp_path, write):
    savemat(tmp_path / "a.mat", {"X": X, "y": Y})
    tag = np.array([9, X.nbytes], np.uint32).tobytes()
    content = (tmp_path / "a.mat").read_bytes().replace(tag, b"\x0b" + tag[1:])
    with pytest.raises(InputError, match="damaged"):
        load_dataset(write(content, "b.mat"))


def test_a_sparse_index_outside_its_matrix_is_damage(tmp_path):
    matrix = sparse.csr_array(X)
    matrix.indices[0] = 10**9
    sparse.save_npz(tmp_path / "a.npz", matrix)
    with pytest.raises(InputError, match="damaged"):
        load_dataset(tmp_path / "a.npz")
