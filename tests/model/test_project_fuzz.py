"""Whatever is changed in a project's description, it is refused or it can be worked with.

BDR_TEST_LENGTH=50 runs it fifty times as long.
"""

import json
import os
import random
import zipfile
from contextlib import suppress

import numpy as np
import pytest

from bdr_workbench.controller import Controller
from bdr_workbench.errors import InputError
from bdr_workbench.formulas.sheet import Sheet
from bdr_workbench.model.explanation import explain
from bdr_workbench.model.performance import performance_of
from bdr_workbench.model.project_file import read_project
from bdr_workbench.scenes.scene import Canvas
from bdr_workbench.scenes.style import LIGHT
from bdr_workbench.scenes.views import figure_of, main_view

NUMBERS = (0, 1, 2, -1, 7, 0.5, 400, 10**9, 10**30, 1e308, -1e308, 1e-320)


def penguins(c):
    c.open.example("penguins")
    c.classes.rename("Gentoo", "G")
    c.classes.move("G", 0)
    c.classes.type_prior("G", "1/3")
    c.classes.type_parameter("G", 0, 0, 0, "44")
    c.classes.type_parameter("G", 1, 0, 0, "12")
    c.classes.set_colour("G", "#123456")
    c.loss.add_action("refer", 0.1)
    c.view.set_plane("slice")
    c.view.type_anchor(3, "200")
    c.view.set_section((35, 15), (55, 200))
    c.contrast.pin(False)
    c.probe.select(np.array([7, 200]))
    c.probe.type_value(1, "40")
    c.contrast.sweep_to(0.4)


def painted(c):
    c.paint.generate("Moons", 40, 0)
    c.view.set_window(c.analysis.window.zoomed((0, 0), 2))
    c.probe.click(tuple(c.analysis.rows.values[3]), (0.1, 0.1))
    c.contrast.pin(False)


def one_feature(c):
    c.open.lesson("petrol-station")
    c.problem.draw_rows(40, 0)
    c.contrast.start_own_rule()
    c.contrast.pin(False)


def lesson(name):
    return lambda c: c.open.lesson(name)


PROJECTS = {
    "penguins": penguins,
    "painted": painted,
    "one feature": one_feature,
    **{name: lesson(name) for name in ("hyperplane", "snakes", "markov-chain", "people-cars-cats")},
}


def places(value):
    """Each container and key within it. A long list counts as a short one."""
    for key in value if isinstance(value, dict) else range(min(len(value), 3)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def changed(value, words, choose):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return choose(NUMBERS)
    if isinstance(value, str):
        return choose(words)
    if isinstance(value, list) and value:
        return choose(([], value[1:], value[::-1], value + value[-1:]))
    word, number = choose(words), choose(NUMBERS)
    return choose((None, word, number, [word], [number], [number] * 2, [[word, number]]))


def use(path):
    controller = Controller(read_project(path))
    analysis = controller.analysis
    assert np.exp(explain(analysis).log_posteriors).sum() == pytest.approx(1)
    for view in (main_view(analysis), "profile"):
        figure_of(analysis, view).draw(Canvas(24, 16, LIGHT))
    Sheet().cards(analysis, controller.results)
    performance_of(analysis)


@pytest.mark.parametrize("name", PROJECTS)
def test_a_changed_description_is_refused_or_usable(name, controller, tmp_path):
    PROJECTS[name](controller)
    controller.file.save(path := tmp_path / "lab.bdr")
    with zipfile.ZipFile(path) as archive:
        parts = {each: archive.read(each) for each in archive.namelist()}
    for seed in range(40 * int(os.environ.get("BDR_TEST_LENGTH", 1))):
        index, choose = json.loads(parts["project.json"]), random.Random(seed).choice
        spots = list(places(index))
        words = ["", "?", *(own[key] for own, key in spots if isinstance(own[key], str))]
        owner, key = choose(spots)
        owner[key] = changed(owner[key], words, choose)
        with zipfile.ZipFile(path, "w") as archive:
            for each, content in {**parts, "project.json": json.dumps(index)}.items():
                archive.writestr(each, content)
        with suppress(InputError):
            use(path)
