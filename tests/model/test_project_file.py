import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bdr_workbench import load_project
from bdr_workbench.controller import Controller
from bdr_workbench.errors import InputError
from bdr_workbench.export.files import save_project
from bdr_workbench.model import project_file
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.document import Choices, to_plain
from bdr_workbench.model.lessons import lessons, open_lesson
from bdr_workbench.model.project_file import read_project
from bdr_workbench.model.view import Window

VERSION_1 = Path(__file__).with_name("version-1.bdr")


def edited_penguins():
    controller = Controller()
    controller.open.example("penguins")
    controller.classes.set_model("gaussian-shared")
    controller.classes.set_option("unbiased", True)
    controller.classes.type_prior("Gentoo", "1/3")
    controller.classes.move("Gentoo", 0)
    controller.loss.add_action("refer", 0.1)
    controller.loss.type_cell(2, 0, "inf")
    controller.data.use_features(["island"], False)
    controller.view.set_axis(1, "body mass")
    controller.view.set_show("risk")
    controller.view.set_section((35, 3000), (55, 6000))
    controller.view.set_window(Window((30, 60), (2500, 6500)))
    controller.probe.select(np.array([7, 200]))
    controller.set_notes("Lab 3: <b>pingüinos</b> at {{risk}}")
    return controller.project


def assert_same(opened, project):
    assert to_plain(Choices.of(opened)) == to_plain(Choices.of(project))
    assert (opened.loss, opened.priors, opened.problem) == (
        project.loss,
        project.priors,
        project.problem,
    )
    assert opened.source.layout == project.source.layout
    ours, theirs = opened.source.table, project.source.table
    assert np.array_equal(ours.is_test, theirs.is_test)
    assert (ours.name, ours.image_shape, ours.pixels) == (
        theirs.name,
        theirs.image_shape,
        theirs.pixels,
    )
    for column, original in zip(ours.columns, theirs.columns, strict=True):
        assert np.array_equal(column.values, original.values, equal_nan=True)
        assert (column.name, column.levels) == (
            original.name,
            original.levels and tuple(original.levels),
        )


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "lab.bdr"
    save_project(edited_penguins(), path)
    return path


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    index = json.loads(parts["project.json"])
    change(index)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in {**parts, "project.json": json.dumps(index)}.items():
            archive.writestr(name, content)


def test_an_edited_project_comes_back_whole(saved):
    assert_same(read_project(saved), edited_penguins())


def test_a_version_1_file_still_opens_whole():
    assert_same(read_project(VERSION_1), edited_penguins())


@pytest.mark.parametrize("name", lessons())
def test_every_lesson_survives_a_file(name, tmp_path):
    save_project(open_lesson(name), tmp_path / "lesson.bdr")
    assert_same(read_project(tmp_path / "lesson.bdr"), open_lesson(name))


def test_a_project_does_not_reveal_where_its_data_was(controller, iris_file, tmp_path):
    controller.open.files([iris_file])
    controller.file.save(tmp_path / "lab.bdr")
    assert tmp_path.name not in zipfile.ZipFile(tmp_path / "lab.bdr").read("project.json").decode()


def test_a_newer_version_is_named_as_such(saved):
    rewrite(saved, lambda index: index.update(version=2, data="anything"))
    with pytest.raises(InputError, match="newer BDR Workbench"):
        read_project(saved)


@pytest.mark.parametrize(
    "change",
    [
        lambda index: index.update(format="other"),
        lambda index: index["data"].update(rows=10**9),
        lambda index: index["data"].update(rows=343),
        lambda index: index["data"]["columns"][0].update(levels=["one"]),
        lambda index: index["data"]["columns"][2].update(template="{0.real}"),
        lambda index: index["choices"]["loss"]["cells"].pop(),
        lambda index: index["choices"]["settings"].update(shrinkage="much"),
        lambda index: index["choices"]["view"]["gaze"]["window"].update(x=[1, 1]),
        lambda index: index["choices"]["view"]["gaze"].update(selection="all"),
    ],
)
def test_a_faulty_description_is_called_damaged(saved, change):
    rewrite(saved, change)
    with pytest.raises(InputError, match=r"lab\.bdr is damaged"):
        read_project(saved)


def test_a_cut_or_corrupted_file_is_refused_or_unharmed(saved):
    whole, generator, expected = saved.read_bytes(), np.random.default_rng(0), read_project(saved)
    for place in generator.integers(len(whole), size=150).tolist():
        for damaged in (
            whole[:place],
            whole[:place] + bytes([whole[place] ^ 85]) + whole[place + 1 :],
        ):
            saved.write_bytes(damaged)
            try:
                assert_same(read_project(saved), expected)
            except InputError as error:
                assert "damaged" in str(error)


def test_a_save_that_fails_half_way_leaves_the_old_file(saved, monkeypatch):
    def full_disk(project, stream):
        stream.write(b"half")
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(project_file, "write_project", full_disk)
    with pytest.raises(InputError, match="No space left"):
        save_project(edited_penguins(), saved)
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])


def test_load_project_gives_a_rule_that_decides_as_the_window_does(saved):
    project, analysis = load_project(saved), Analysis(edited_penguins())
    expected = [analysis.loss.actions[index] for index in analysis.verdicts().decisions]
    assert project.rule.predict(project.data.X).tolist() == expected
    assert project.rule.classes_.tolist() == ["Adelie", "Chinstrap", "Gentoo"]
    assert project.notes.startswith("Lab 3")


def test_load_project_gives_the_rule_of_a_typed_problem(tmp_path):
    save_project(replace(open_lesson("sigmoid"), notes=""), tmp_path / "typed.bdr")
    assert load_project(tmp_path / "typed.bdr").rule.predict_proba([[0.5]])[0, 0] == pytest.approx(
        0.73105858
    )


def test_a_projects_rule_finds_the_columns_of_a_frame_by_name(saved):
    project = load_project(saved)
    frame = pd.DataFrame(project.data.X, columns=project.data.feature_names).infer_objects()
    shuffled = frame.iloc[:, ::-1].assign(remark="spare")
    assert np.array_equal(
        project.rule.predict_proba(shuffled), project.rule.predict_proba(project.data.X)
    )
    with pytest.raises(InputError, match="no column “body mass”"):
        project.rule.predict(frame.rename(columns={"body mass": "weight"}))
