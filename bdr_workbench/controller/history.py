"""Undo and redo, as a value: past projects that share their arrays."""

from dataclasses import dataclass, replace

from bdr_workbench.model.project import Project

MOST_STEPS = 500
MOST_OPENED = 5  # earlier files that undo can go back to
MOST_BYTES = 1_000_000_000  # of tables that only the past refers to


@dataclass(frozen=True)
class Step:
    name: str  # of the edit that lies between this project and the present
    project: Project


@dataclass(frozen=True)
class History:
    present: Project
    past: tuple[Step, ...] = ()
    future: tuple[Step, ...] = ()
    gesture: object = None  # edits that carry the same one make a single step

    def after(self, name: str, project: Project, gesture: object = None) -> "History":
        if gesture is not None and gesture == self.gesture:
            return replace(self, present=project)
        return History(
            project, _capped((*self.past, Step(name, self.present)), project), (), gesture
        )

    def undone(self) -> "History":
        *past, step = self.past
        future = (Step(step.name, self.present), *self.future)
        return History(self._with_gaze(step.project), tuple(past), future)

    def redone(self) -> "History":
        step, *future = self.future
        past = (*self.past, Step(step.name, self.present))
        return History(self._with_gaze(step.project), past, tuple(future))

    def _with_gaze(self, project: Project) -> Project:
        """Stay where the user is looking, as long as the data is the same."""
        same_data = project.source is self.present.source
        return project.looking(self.present.view.gaze) if same_data else project


def _capped(past: tuple[Step, ...], present: Project) -> tuple[Step, ...]:
    """The latest steps that fit the limits, and always the last one."""
    counted, size, opened = {present.source.table}, 0, 0
    for kept, step in enumerate(reversed(past)):
        source = step.project.source
        if source.table not in counted:
            counted.add(source.table)
            size += 8 * len(source.table) * len(source.table.columns)
            opened += source.origin is not None
        if kept and (size > MOST_BYTES or opened > MOST_OPENED or kept == MOST_STEPS):
            return past[-kept:]
    return past
