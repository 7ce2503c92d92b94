"""Races are staged by parking the worker on an event, never by sleeping."""

import threading

import numpy as np
import pytest

from bdr_workbench.controller import Controller, history, state
from bdr_workbench.controller.worker import Worker
from bdr_workbench.model import fitted
from bdr_workbench.scenes.scene import Canvas
from bdr_workbench.scenes.style import LIGHT


@pytest.fixture
def slow(mailbox, monkeypatch):
    """A controller whose fits go to the background and wait there for `release`."""
    controller, prepare = Controller(post=mailbox.put), state.prepare
    controller.release, controller.problems = threading.Event(), []
    controller.on_problem.append(controller.problems.append)

    def parked(*arguments):
        if threading.current_thread() is not threading.main_thread():
            assert controller.release.wait(60)
        return prepare(*arguments)

    monkeypatch.setattr(state, "_QUICK_FIT", 0)
    monkeypatch.setattr(state, "_QUICK_SCORE", 0)
    monkeypatch.setattr(state, "prepare", parked)
    yield controller
    controller.release.set()


def test_only_the_latest_job_reports_and_waiting_ones_are_dropped(mailbox):
    worker, started, release = (
        Worker(mailbox.put, lambda: None),
        threading.Event(),
        threading.Event(),
    )
    ran, results = [], []

    def job(number):
        def work(_):
            ran.append(number)
            started.set()
            assert release.wait(60)
            return number

        worker.submit("job", work, results.append, pytest.fail)

    job(1)
    assert started.wait(60)
    job(2)
    job(3)
    release.set()
    mailbox.deliver_until(lambda: not worker.activity)
    assert (ran, results) == ([1, 3], [3])


def test_a_loss_edit_made_during_a_fit_applies_to_its_result(slow, mailbox, controller):
    for each in (slow, controller):
        each.classes.set_model("gaussian-identity")
        each.loss.type_cell(2, 1, "20")
    assert slow.fit_pending
    assert slow.analysis.fitted.family.name == "gaussian-full"
    slow.release.set()
    mailbox.deliver_until(lambda: not slow.results_pending)
    assert (slow.results.whole.decisions == controller.results.whole.decisions).all()


def test_cancel_goes_back_to_the_last_estimate(slow):
    before = slow.project
    slow.classes.use("setosa", False)
    assert slow.classes_pending
    slow.cancel()
    assert (slow.project, slow.activity, slow.history.past) == (before, None, ())


def test_a_fit_that_fails_is_reported_and_taken_back(slow, mailbox):
    before = slow.project
    slow.data.set_features([])
    slow.release.set()
    mailbox.deliver_until(lambda: slow.problems)
    assert "no feature" in slow.problems[0]
    assert slow.project == before


def test_scores_follow_and_are_marked_until_they_do(slow, mailbox):
    for text in ("5", "10", "20"):
        slow.loss.type_cell(2, 1, text)
    assert slow.results_pending
    mailbox.deliver_until(lambda: not slow.results_pending)
    assert slow.results.whole.scores.confusion[1].tolist() == [0, 44, 6]


def test_a_cancelled_load_never_arrives(mailbox, iris_file, blobs_file):
    controller = Controller(post=mailbox.put)
    controller.open.files([iris_file])
    controller.cancel()
    controller.open.files([blobs_file("ab")])
    mailbox.deliver_until(lambda: not controller.activity)
    assert [step.name for step in controller.history.past] == ["open blobs.csv"]


def test_200_000_points_are_thinned_for_drawing_and_fitted_in_the_background(
    mailbox, monkeypatch, tmp_path
):
    generator, labels = np.random.default_rng(0), np.arange(200_000) % 2
    points = generator.normal(size=(200_000, 2)) + labels[:, None]
    np.savez(tmp_path / "many.npz", X=points, y=labels)
    controller, fit, threads = Controller(post=mailbox.put), fitted.fit_density, set()

    def watched(*arguments):
        threads.add(threading.current_thread())
        return fit(*arguments)

    monkeypatch.setattr(fitted, "fit_density", watched)
    controller.open.files([tmp_path / "many.npz"])
    mailbox.deliver_until(lambda: len(controller.results.analysis.rows) == 200_000)
    controller.loss.type_cell(1, 0, "5")
    mailbox.deliver_until(lambda: not controller.results_pending)
    assert threads and threading.main_thread() not in threads
    assert len(controller.analysis.plane.drawn_positions) <= 5000
    assert controller.results.whole.scores.rows == 200_000


def test_undo_lets_go_of_files_that_were_opened_long_ago(controller, iris_file):
    for _ in range(9):
        controller.open.files([iris_file])
    assert len(controller.history.past) == history.MOST_OPENED


@pytest.mark.parametrize("brush", ["brush", "erase"])
def test_a_stroke_under_a_slow_model_is_drawn_before_its_estimate_comes(slow, mailbox, brush):
    slow.release.set()
    slow.paint.generate("Moons", 200, 1)
    slow.classes.set_model("kernel")
    canvas = Canvas(400, 300, LIGHT)
    slow.drafts.canvas_for(canvas)
    mailbox.deliver_until(lambda: not slow.fit_pending)
    slow.release.clear()
    before, start = slow.analysis, tuple(slow.analysis.rows.values[0])
    slow.tools.take(brush=brush)
    slow.paint.stroke(start, np.full(2, 0.01)).move(np.zeros(2))
    plane = slow.analysis.plane
    assert slow.fit_pending and len(plane.rows) != 200
    assert slow.drafts.canvas_for(canvas).coarseness > 1
    assert plane.log_density == pytest.approx(before.plane.rule.log_density(plane.rows.values))
