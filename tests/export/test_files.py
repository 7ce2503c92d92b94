import subprocess
import sys
import threading

import numpy as np
import pytest

from bdr_workbench.controller import Controller
from bdr_workbench.errors import InputError
from bdr_workbench.export.files import write_file
from bdr_workbench.model.project_file import read_project


@pytest.mark.parametrize(
    "export",
    [
        lambda controller, path: controller.loss.save(path),
        lambda controller, path: controller.export.data(path),
        lambda controller, path: controller.export.table([["a"]], 1, path),
        lambda controller, path: controller.export.predictions([path], path),
    ],
)
def test_an_input_file_is_never_overwritten(controller, iris_file, export):
    controller.open.files([iris_file])
    before = iris_file.read_bytes()
    with pytest.raises(InputError, match="being read"):
        export(controller, iris_file.parent / ".." / iris_file.parent.name / "iris.csv")
    assert iris_file.read_bytes() == before


def test_painted_data_does_not_replace_the_file_that_it_began_as(controller, iris_file):
    controller.open.files([iris_file])
    controller.paint.stroke((3.0, 1.0), np.array([0.01, 0.01])).move(np.zeros(2))
    with pytest.raises(InputError, match="being read"):
        controller.export.data(iris_file)


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(InputError, match="Cannot write"):
        write_file(tmp_path / "taken", b"content")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


def parked_lines(gate):
    yield ["first"]
    gate.wait(60)
    yield ["second"]


def test_a_later_export_does_not_displace_an_earlier_one(mailbox, tmp_path):
    controller, gate = Controller(post=mailbox.put), threading.Event()
    controller.export.table(parked_lines(gate), 2, tmp_path / "slow.csv")
    controller.export.data(tmp_path / "quick.csv")
    gate.set()
    mailbox.deliver_until(lambda: not controller.activity)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["quick.csv", "slow.csv"]


def test_a_cancelled_export_leaves_the_old_file(mailbox, write):
    controller, gate, path = Controller(post=mailbox.put), threading.Event(), write("old")
    others = set(threading.enumerate())
    controller.export.table(parked_lines(gate), 2, path)
    (thread,) = set(threading.enumerate()) - others
    assert controller.can_cancel
    controller.cancel()
    gate.set()
    thread.join(60)
    assert (path.read_text(), list(path.parent.iterdir())) == ("old", [path])


def test_a_kill_in_mid_save_leaves_the_old_file_whole(controller, tmp_path):
    controller.set_notes("the old notes")
    controller.file.save(path := tmp_path / "work.bdr")
    before = path.read_bytes()
    script = f"""
import sys, zipfile
from pathlib import Path
from bdr_workbench.controller import Controller

def stall(archive):
    archive.fp.flush()
    print("all but the archive's directory is written", flush=True)
    sys.stdin.read()

controller = Controller()
controller.set_notes("the new notes")
zipfile.ZipFile.close = stall
controller.file.save(Path({str(path)!r}))
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as program:
        assert program.stdout.readline().startswith(b"all but")
        program.kill()
    assert path.read_bytes() == before
    assert read_project(path).notes == "the old notes"


def test_undoing_back_into_another_project_does_not_save_over_this_one(controller, tmp_path):
    controller.file.save(tmp_path / "theirs.bdr")
    controller.open.example("iris")
    controller.set_notes("mine")
    controller.open.files([tmp_path / "theirs.bdr"])
    controller.undo()
    assert (controller.project.notes, controller.file.path) == ("mine", None)
    controller.file.save(tmp_path / "mine.bdr")
    assert controller.file.name == "mine.bdr"
    controller.redo()
    assert controller.file.path is None


def test_edits_made_during_a_long_save_are_still_unsaved(mailbox, tmp_path):
    controller = Controller(post=mailbox.put)
    controller.open.example("digits")
    controller.set_notes("first")
    controller.file.save(tmp_path / "work.bdr")
    controller.set_notes("second")
    mailbox.deliver_until(lambda: not controller.activity)
    assert read_project(tmp_path / "work.bdr").notes == "first"
    assert (controller.file.name, controller.file.modified) == ("work.bdr", True)
