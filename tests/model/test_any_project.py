"""Whatever the user does, the project comes back from its file unchanged."""

from contextlib import suppress
from dataclasses import fields, is_dataclass, replace

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bdr_workbench.controller import Controller
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.figure_style import LOOKS, PRESETS
from bdr_workbench.model.generators import GENERATORS
from bdr_workbench.model.lessons import lessons
from bdr_workbench.model.project_file import read_project
from bdr_workbench.model.view import Selection
from bdr_workbench.scenes.views import main_views
from bdr_workbench.theory.families import FAMILIES

TEXTS = st.text(min_size=1, max_size=8) | st.sampled_from(["inf", "null", "=1+1", "NA", "1.0"])
SHARES = st.floats(0.01, 0.99)
COSTS = st.floats(-1e6, 1e6) | st.just(np.inf)


class Hands:
    """Each public method is something that a user can do, with arguments drawn at random."""

    def __init__(self, controller, draw):
        self.c, self.draw = controller, draw

    def _pick(self, items):
        return self.draw(st.sampled_from(list(items)))

    def _class(self):
        return self._pick(self.c.analysis.data.listed_classes)

    def _point(self):
        window = self.c.analysis.window
        return tuple(low + self.draw(SHARES) * (high - low) for low, high in (window.x, window.y))

    def _feature(self):
        return self._pick(self.c.analysis.dataset.feature_names)

    def model(self):
        self.c.classes.set_model(self._pick(name for name in FAMILIES if name != "mixture"))

    def setting(self):
        self.c.classes.set_option(self._pick(["shrinkage", "smoothing"]), self.draw(SHARES))

    def prior(self):
        self.c.classes.type_prior(self._pick(self.c.analysis.classes), str(self.draw(SHARES)))

    def loss(self):
        row, column = (self._pick(range(size)) for size in self.c.analysis.loss.values.shape)
        self.c.loss.set_cell(row, column, self.draw(COSTS))

    def action(self):
        self.c.loss.add_action(self.draw(TEXTS), self.draw(SHARES))

    def switch_class(self):
        self.c.classes.use(self._class(), self.draw(st.booleans()))

    def move_class(self):
        self.c.classes.move(self._class(), 0)

    def rename_class(self):
        self.c.classes.rename(self._class(), self.draw(TEXTS))

    def recolour(self):
        self.c.classes.set_colour(self._class(), "#12ab9f")

    def hand_edit(self):
        name, problem = self._pick(self.c.analysis.classes), self.c.project.problem
        if problem.tables(name) if problem else "gaussian" in self.c.analysis.fitted.family.name:
            self.c.classes.type_parameter(name, 0, 0, 0, str(self.draw(SHARES)))

    def features(self):
        self.c.data.use_features([self._feature()], False)

    def observations(self):
        self.c.data.set_observations(self._pick([1, 3]))

    def draw_rows(self):
        if self.c.project.problem:
            self.c.problem.draw_rows(40, 1)

    def paint(self):
        window = self.c.analysis.window
        self.c.paint.stroke(self._point(), np.ptp([window.x, window.y], axis=1) / 500).move(
            np.zeros(2)
        )

    def new_class(self):
        self.c.paint.add_class()

    def axes(self):
        self.c.view.set_axis(1, self._pick([None, self._feature()]))

    def plane(self):
        self.c.view.set_plane(self._pick(["alone", "slice", "fisher", "principal"]))

    def slice(self):
        self.c.view.set_plane("slice")
        if self.c.analysis.view.plane == "slice":
            self.c.view.slide_anchor(0, self.draw(SHARES), None)

    def show(self):
        self.c.view.set_show(self._pick(main_views(self.c.analysis)))
        self.c.view.set_layer(self._pick(["points", "hyperplane"]), self.draw(st.booleans()))

    def zoom(self):
        self.c.view.set_window(self.c.analysis.window.zoomed(self._point(), self.draw(SHARES)))

    def section(self):
        self.c.view.set_section(self._point(), self._point())

    def probe(self):
        self.c.probe.place(self._point())

    def typed_probe(self):
        self.c.probe.type_value(0, self._pick(["", "1.5"]))

    def select(self):
        self.c.probe.select(self.c.analysis.rows.table_rows[: self._pick([1, 5])])

    def ghost(self):
        self.c.contrast.pin(self.draw(st.booleans()))

    def own_rule(self):
        self.c.contrast.start_own_rule()

    def sweep(self):
        self.c.contrast.choose_sweep(self._pick(self.c.analysis.classes), None)

    def validation(self):
        method = self._pick(["training", "hold-out", "folds", "leave-one-out"])
        self.c.validation.set("validation", method=method, held_share=self.draw(SHARES))

    def figure_style(self):
        look, preset = self._pick(LOOKS), self._pick(PRESETS)
        self.c.export.set_style("regions", preset=preset, look=look, title=self.draw(TEXTS))

    def notes(self):
        self.c.set_notes(self.draw(st.text()))

    def undo(self):
        self.c.undo()


ACTIONS = [name for name in vars(Hands) if not name.startswith("_")]
STARTS = [
    lambda c: None,
    lambda c: c.open.example("penguins"),
    *(lambda c, shape=shape: c.paint.generate(shape, 40, 0) for shape in list(GENERATORS)[:2]),
    *(
        lambda c, name=name: c.open.lesson(name)
        for name in lessons()
        if name not in ("spam", "templates")
    ),
]


def spelled_out(value):
    """Every field of a value, by a route that shares nothing with the file's."""
    if is_dataclass(value):
        return {each.name: spelled_out(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, Selection):
        return value.table_rows.tolist()
    if isinstance(value, np.ndarray):
        return [repr(each) for each in value.tolist()]
    return [spelled_out(each) for each in value] if isinstance(value, tuple) else value


@settings(
    max_examples=40,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    st.sampled_from(STARTS), st.lists(st.sampled_from(ACTIONS), min_size=4, max_size=14), st.data()
)
def test_any_project_survives_saving_and_opening(tmp_path, start, actions, data):
    controller = Controller()
    start(controller)
    for action in actions:
        with suppress(InputError):
            getattr(Hands(controller, data.draw), action)()
    controller.file.save(tmp_path / "any.bdr")
    project, opened = controller.project, read_project(tmp_path / "any.bdr")
    assert spelled_out(opened) == spelled_out(project)
    assert opened == replace(project, source=opened.source).looking(opened.view.gaze)
    if before := controller.results.whole:
        assert np.array_equal(Analysis(opened).results().whole.decisions, before.decisions)
