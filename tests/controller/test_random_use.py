"""Random actions on the controller, with the invariants checked after each.

BDR_TEST_LENGTH=50 runs it fifty times as long.
"""

import os
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from bdr_workbench.controller import Controller
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.document import Choices, to_plain
from bdr_workbench.model.explanation import explain
from bdr_workbench.model.generators import GENERATORS
from bdr_workbench.model.lessons import lessons
from bdr_workbench.model.problem_outline import OUTLINES, outlined_problem
from bdr_workbench.model.view import Gaze
from bdr_workbench.scenes.profile import PROFILES
from bdr_workbench.scenes.scene import Canvas
from bdr_workbench.scenes.style import LIGHT
from bdr_workbench.scenes.views import MAIN_VIEWS, VIEWS, figure_of, main_view
from bdr_workbench.theory.families import FAMILIES
from bdr_workbench.theory.rule import conditional_risk, posterior

CANVAS = Canvas(48, 32, LIGHT)
NUMBERS = ("0", "1", "2,5", "1/3", "-2", "inf", "1e-12", "1e9", "0.9", "x", "")


def actions(controller, pick):
    """Every intention by name, with arguments that `pick` chooses when it is called."""
    c, analysis = controller, controller.analysis
    name = partial(pick, analysis.data.listed_classes)
    feature = partial(pick, analysis.data.sample.features)
    index = partial(pick, range(len(analysis.dataset.features)))
    column = partial(pick, [each.name for each in c.project.source.table.columns])
    number, flag = partial(pick, NUMBERS), partial(pick, (True, False))
    limits = np.array([analysis.window.x, analysis.window.y])
    pixel = np.diff(limits)[:, 0] / 400

    def place():
        return tuple((limits[:, 0] + pixel * [pick(range(0, 401, 40)) for _ in "xy"]).tolist())

    def drag(grip):
        for _ in range(2):
            grip.move(pixel * [pick((-90, 0, 35)) for _ in "xy"])
        if pick(range(4)) == 3:
            c.abandon(grip)

    def paint():
        c.tools.take(brush=pick(("brush", "point", "move", "erase", "relabel")), class_name=name())
        drag(c.paint.stroke(place(), pixel * pick((1, 30))))

    def stretch():
        c.tools.take(tool="move")
        for owner, handles in list(c.grips.handles(pixel).items())[:1]:
            if len(handles):
                drag(c.grips.handle(owner, pick(range(len(handles))), pixel))

    def problem():
        kind = pick(list(OUTLINES))
        c.open.problem(outlined_problem(kind, pick(("a, b", "a, b, c")), OUTLINES[kind].features))

    loss = analysis.loss
    return {
        "example": lambda: c.open.example(pick(("iris", "penguins"))),
        "lesson": lambda: c.open.lesson(pick([each for each in lessons() if each != "templates"])),
        "problem": problem,
        "generate": lambda: c.paint.generate(pick(list(GENERATORS)), pick((4, 60)), 0),
        "blank": c.paint.start_blank,
        "model": lambda: c.classes.set_model(pick(list(FAMILIES))),
        "option": lambda: c.classes.set_option(
            pick(("shrinkage", "k", "bins", "smoothing")), number()
        ),
        "prior": lambda: c.classes.type_prior(pick(analysis.classes), number()),
        "priors": lambda: c.classes.set_prior_mode(pick(("sample", "equal", "custom"))),
        "use class": lambda: c.classes.use(name(), flag()),
        "order": lambda: c.classes.move(name(), pick(range(3))),
        "rename": lambda: c.classes.rename(name(), pick(("=1+1", "<b>é", "reject", "A"))),
        "colour": lambda: c.classes.set_colour(name(), "#123456"),
        "parameter": lambda: (
            c.classes.type_parameter(name(), 0, 0, 0, number())
            if analysis.plane.ellipses[0]
            else None
        ),
        "loss": lambda: c.loss.type_cell(
            pick(range(len(loss.classes))), pick(range(len(loss.actions))), number()
        ),
        "action": c.loss.add_action,
        "no action": lambda: [c.loss.remove_action(each) for each in loss.extra_actions[:1]],
        "preset": lambda: c.loss.apply_preset(pick(("balanced", "ordinal"))),
        "label": lambda: None if c.project.problem else c.data.set_label(column()),
        "features": lambda: None if c.project.problem else c.data.use_features([column()], flag()),
        "observations": lambda: c.data.set_observations(pick((1, 3, 100))),
        "draw": lambda: c.problem.draw_rows(pick((5, 80)), 1),
        "estimate": c.problem.estimate_from_rows,
        "axis": lambda: c.view.set_axis(pick((0, 1)), feature()),
        "one axis": lambda: c.view.set_axis(1, None),
        "plane": lambda: c.view.set_plane(pick(("alone", "slice", "fisher", "principal"))),
        "anchor": lambda: c.view.type_anchor(index(), number()),
        "through": c.view.slice_through_probe,
        "show": lambda: c.view.set_show(pick(list(MAIN_VIEWS))),
        "profile": lambda: c.view.set_profile(pick(list(PROFILES))),
        "layer": lambda: c.view.set_layer(pick(("hyperplane", "sigmoid", "points")), flag()),
        "zoom": lambda: c.view.set_window(analysis.window.zoomed(place(), pick((0.01, 0.5, 300)))),
        "click": lambda: c.probe.click(place(), tuple(200 * pixel)),
        "probe": lambda: c.probe.type_value(index(), number()),
        "drag probe": lambda: drag(c.grips.probe()),
        "drag mean": lambda: drag(c.grips.mean(name())),
        "stretch": stretch,
        "paint": paint,
        "new class": c.paint.add_class,
        "own rule": c.contrast.start_own_rule,
        "ghost": lambda: c.contrast.pin(flag()),
        "sweep": lambda: c.contrast.sweep_to(pick((0, 0.4, 1))),
        "judge": lambda: c.validation.set(
            "validation", method=pick(("folds", "hold-out", "training"))
        ),
        "undo": c.undo,
        "redo": c.redo,
    }


def same(first, second):
    return first.looking(Gaze()) == second.looking(Gaze())


class Workbench(RuleBasedStateMachine):
    @initialize()
    def start(self):
        self.controller = Controller()

    @rule(random=st.randoms(use_true_random=True))
    def act(self, random):
        controller = self.controller
        before, choices = controller.history, actions(controller, random.choice)
        name = random.choice(list(choices))
        try:
            choices[name]()
        except InputError:
            assert same(controller.project, before.present) or controller.history.gesture, name
        after = controller.history
        if name != "redo" and len(after.past) == len(before.past) + 1 and random.random() < 0.3:
            controller.undo()
            assert same(controller.project, before.present), name
            controller.redo()
            assert same(controller.project, after.present), name

    @rule(random=st.randoms(use_true_random=True))
    def act_often(self, random):
        for _ in range(4):
            self.act(random)
            self.draws()

    @rule(random=st.randoms(use_true_random=True))
    def draw_any_view(self, random):
        with suppress(InputError):
            scene = figure_of(self.controller.analysis, random.choice(list(VIEWS))).draw(CANVAS)
            assert (np.diff([scene.x.limits, scene.y.limits]) > 0).all()

    @rule()
    def save_and_open(self):
        controller, before = self.controller, self.controller.results
        with tempfile.TemporaryDirectory() as folder:
            controller.file.save(Path(folder) / "work.bdr")
            plain = to_plain(Choices.of(controller.project))
            controller.open.files([Path(folder) / "work.bdr"])
        assert to_plain(Choices.of(controller.project)) == plain
        if before.whole:
            assert np.array_equal(controller.results.whole.decisions, before.whole.decisions)

    @invariant()
    def the_decision_has_the_least_risk(self):
        why = explain(self.controller.analysis)
        assert abs(np.exp(why.log_posteriors).sum() - 1) < 1e-12
        assert why.risks[why.decision] <= why.risks.min() + 1e-11 * abs(why.risks.min())

    @invariant()
    def cached_results_equal_fresh_ones(self):
        cached, fresh = self.controller.results, Analysis(self.controller.project)
        assert (cached.whole is None) == (not len(fresh.rows))
        if cached.whole:
            assert np.array_equal(cached.whole.decisions, fresh.verdicts().decisions)
            belief = posterior(fresh.fitted.log_density(fresh.split), fresh.priors)
            assert np.allclose(belief.probabilities.sum(axis=0), 1)
            risks = conditional_risk(belief, fresh.loss.values)
            chosen, least = (
                risks[cached.whole.decisions, np.arange(len(fresh.rows))],
                risks.min(axis=0),
            )
            assert (chosen <= least + 1e-11 * np.abs(least)).all()
        assert np.allclose(
            explain(self.controller.analysis).log_posteriors, explain(fresh).log_posteriors
        )

    @invariant()
    def draws(self):
        analysis = self.controller.analysis
        for view in (main_view(analysis), "profile"):
            scene = figure_of(analysis, view).draw(CANVAS)
            assert (np.diff([scene.x.limits, scene.y.limits]) > 0).all()
            assert "nan" not in scene.caption.split()
        with suppress(InputError):
            figure_of(analysis, "pairs").draw(CANVAS)


TestWorkbench = Workbench.TestCase
TestWorkbench.settings = settings(
    max_examples=10 * int(os.environ.get("BDR_TEST_LENGTH", 1)),
    stateful_step_count=25,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
