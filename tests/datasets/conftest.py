from types import SimpleNamespace

import numpy as np
import pytest


@pytest.fixture
def write(tmp_path):
    """Write text or bytes, exactly as given, and return the path."""

    def write_file(content, name="data.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def lab():
    """60 training and 24 test samples of 4 features in 3 classes."""
    random = np.random.default_rng(0)
    y, y_test = np.arange(60) % 3 + 1, np.arange(24) % 3 + 1
    return SimpleNamespace(
        X=(random.normal(size=(60, 4)) + y[:, None]).round(3),
        y=y,
        words=np.array(["ant", "bee", "wasp"])[y - 1],
        X_test=(random.normal(size=(24, 4)) + y_test[:, None]).round(3),
        y_test=y_test,
    )


@pytest.fixture
def write_rows(write):
    def write_table(rows, name="data.csv", header=None, separator=","):
        lines = [separator.join(map(str, np.atleast_1d(row))) for row in rows]
        return write("\n".join(([header] if header else []) + lines) + "\n", name)

    return write_table
