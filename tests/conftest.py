import os
import queue
from importlib import resources
from pathlib import Path

import numpy as np
import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    """A window that a test starts in another process leaves the user's own settings alone."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


@pytest.fixture
def iris_file(tmp_path):
    path = tmp_path / "iris.csv"
    path.write_bytes((resources.files("bdr_workbench.data") / "iris.csv").read_bytes())
    return path


@pytest.fixture
def iris():
    """Iris from scikit-learn, which none of our readers has touched."""
    from sklearn.datasets import load_iris

    return load_iris(return_X_y=True)


@pytest.fixture
def reference_posteriors():
    """Posteriors of maximum-likelihood Gaussians by scipy.stats, as point × class."""
    from scipy.special import softmax
    from scipy.stats import multivariate_normal

    def posteriors(points, labels, at, priors=None):
        classes = np.unique(labels)
        priors = [np.mean(labels == c) for c in classes] if priors is None else priors
        logs = [
            multivariate_normal(rows.mean(axis=0), np.cov(rows.T, bias=True)).logpdf(at)
            for rows in (points[labels == c] for c in classes)
        ]
        return softmax(np.column_stack(logs) + np.log(priors), axis=1)

    return posteriors


@pytest.fixture
def write(tmp_path):
    def write_text(text, name="data.csv") -> Path:
        path = tmp_path / name
        path.write_text(text, encoding="utf-8")
        return path

    return write_text


@pytest.fixture
def blobs_file(write):
    """A CSV file of overlapping classes with these names."""

    def make(names, rows_each=30, features=2, name="blobs.csv"):
        generator = np.random.default_rng(0)
        lines = [",".join([*(f"x{n + 1}" for n in range(features)), "class"])]
        for index, label in enumerate(names):
            turn = 2 * np.pi * index / len(names) + np.arange(features) * np.pi / 2
            points = len(names) * 0.7 * np.cos(turn) + generator.normal(size=(rows_each, features))
            lines += [",".join([*map(str, point), label]) for point in points.round(4).tolist()]
        return write("\n".join(lines), name)

    return make


@pytest.fixture
def controller():
    """On iris, with every job run as it is submitted."""
    from bdr_workbench.controller import Controller

    return Controller()


class Mailbox(queue.Queue):
    """Stands in for the event loop: workers post to it, and the test delivers."""

    def deliver_until(self, condition):
        while not condition():
            self.get(timeout=60)()


@pytest.fixture
def mailbox():
    return Mailbox()
