"""Time loading large files beside the library that reads each: python -m tests.benchmarks.loading

Add a word, such as CSV, to run only the cases whose name holds it.
"""

import statistics
import subprocess
import sys
import time
import warnings
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import arff
import numpy as np
import pandas as pd
import rdata
from python_calamine import CalamineWorkbook
from scipy.io import loadmat, savemat
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from bdr_workbench.datasets import build_dataset, import_files

MILLION = 1_000_000

# A fresh process, so that the peak is that of one load.
MEMORY_SCRIPT = """
import re, sys, pandas, charset_normalizer
from pathlib import Path
from bdr_workbench.datasets import load_dataset
from bdr_workbench.errors import InputError
status = lambda key: int(re.search(key + r":\\s+(\\d+)", Path("/proc/self/status").read_text())[1])
before = status("VmRSS")
try:
    array = load_dataset(sys.argv[1]).training.values.nbytes
except InputError:
    array = 0
print((status("VmHWM") - before) * 1024, array)
"""


def sample(rows, features=4):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, features))).add_prefix("x")
    return frame.assign(species=random.choice(["setosa", "versicolor", "virginica"], rows))


def arrays(rows, features):
    random = np.random.default_rng(0)
    return random.normal(size=(rows, features)).round(4), random.integers(1, 4, rows)


def text(frame, **options):
    def save(path):
        frame().to_csv(path, index=False, **options)

    return ".csv", save, partial(pd.read_csv, **options)


def with_gaps():
    frame = sample(MILLION).round(4)
    return frame.mask(np.random.default_rng(1).random(frame.shape) < 0.01)


def with_ids():
    return sample(MILLION).round(4).assign(id=[f"s{row}" for row in range(MILLION)])


def with_times():
    times = pd.date_range("2024-01-01", periods=MILLION, freq="s")
    return sample(MILLION).round(4).set_index(times).reset_index(names="time")


def with_random_ids():
    keys = np.random.default_rng(1).bytes(16 * MILLION).hex()
    ids = [keys[start : start + 32] for start in range(0, len(keys), 32)]
    return sample(MILLION).round(4).assign(id=ids)


def with_stray_word():
    frame = sample(MILLION).astype({"x1": object})
    frame.loc[700_000, "x1"] = "oops"
    return frame


def save_arff(path):
    header = "".join(f"@attribute x{n} real\n" for n in range(4))
    rows = sample(200_000).round(4).to_csv(index=False, header=False)
    path.write_text(
        f"@relation r\n{header}@attribute c {{setosa,versicolor,virginica}}\n@data\n{rows}"
    )


def save_images(path):
    random = np.random.default_rng(0)
    images = random.integers(0, 256, (28, 28, 60_000), dtype=np.uint8)
    savemat(path, {"images": images, "labels": random.integers(0, 10, 60_000)})


CASES = {
    "CSV, 1M × 4, 17 digits": text(lambda: sample(MILLION)),
    "CSV, 1M × 4, 4 decimals": text(lambda: sample(MILLION).round(4)),
    "CSV, 1M × 20": text(lambda: sample(MILLION, 20).round(4)),
    "CSV, 1M × 4, decimal commas": text(lambda: sample(MILLION).round(4), sep=";", decimal=","),
    "CSV, 1M × 4, 1% missing": text(with_gaps),
    "CSV, 1M × 4, text IDs": text(with_ids),
    "CSV, 1M × 4, random 32-digit IDs": text(with_random_ids),
    "CSV, 1M × 4, time stamps": text(with_times),
    "CSV, 1M × 4, one stray word": text(with_stray_word),
    "CSV, 10k × 784": text(lambda: sample(10_000, 784).round(2)),
    "MAT, 28 × 28 × 60k": (".mat", save_images, loadmat),
    "npz, 1M × 20": (
        ".npz",
        lambda path: np.savez(path, *arrays(MILLION, 20)),
        lambda path: dict(np.load(path)),
    ),
    "xlsx, 50k × 4": (
        ".xlsx",
        lambda path: sample(50_000).to_excel(path, index=False),
        lambda path: (
            CalamineWorkbook.from_path(path)
            .get_sheet_by_index(0, load_merged_cells=False)
            .to_python()
        ),
    ),
    "ARFF, 200k × 4": (".arff", save_arff, lambda path: arff.loads(path.read_text())),
    "LIBSVM, 200k × 10": (
        ".svm",
        lambda path: dump_svmlight_file(*arrays(200_000, 10), str(path), zero_based=False),
        load_svmlight_file,
    ),
    "rds, 200k × 4": (
        ".rds",
        lambda path: rdata.write_rds(path, sample(200_000).astype({"species": "category"})),
        rdata.read_rds,
    ),
}


def seconds(work, *arguments):
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def peak_memory(path):
    """The peak beyond the program's own, over the larger of the file and the array."""
    if sys.platform != "linux":
        return "not measured"
    done = subprocess.run(
        [sys.executable, "-c", MEMORY_SCRIPT, path], capture_output=True, check=True
    )
    peak, array = map(int, done.stdout.split())
    return f"{peak / max(array, path.stat().st_size):.1f}×"


def build_or_refuse(imported):
    """A stray word is timed up to its message."""
    if not any(column.stray for column in imported.table.columns):
        build_dataset(imported.table, imported.roles)


def measure(path, reference, pairs):
    rounds = []
    for _ in range(pairs + 1):
        theirs, _ = seconds(reference, path)
        table, imported = seconds(import_files, path)
        dataset, _ = seconds(build_or_refuse, imported)
        rounds.append((theirs, table + dataset, table / theirs, (table + dataset) / theirs))
    return [statistics.median(column) for column in zip(*rounds[1:], strict=True)]


def main():
    warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # about the stray word
    print(f"{'':34}{'library':>9}{'ours':>9}{'to table':>10}{'to dataset':>12}  peak memory")
    with TemporaryDirectory() as folder:
        for name, (suffix, save, reference) in CASES.items():
            if all(word in name for word in sys.argv[1:]):
                path = Path(folder, "data").with_suffix(suffix)
                save(path)
                is_text = suffix == ".csv"
                theirs, ours, table, dataset = measure(path, reference, 9 if is_text else 3)
                memory = peak_memory(path) if is_text else ""
                print(f"{name:34}{theirs:8.2f}s{ours:8.2f}s{table:9.2f}×{dataset:11.2f}×  {memory}")


if __name__ == "__main__":
    main()
