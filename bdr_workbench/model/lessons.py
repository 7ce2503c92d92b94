"""Lessons: ordinary projects, described in resources/lessons, whose notes hold the text."""

import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import resources

import numpy as np

from bdr_workbench.datasets import import_text
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.document import Choices, from_plain
from bdr_workbench.model.project import Project
from bdr_workbench.model.source import Source
from bdr_workbench.phrases import quoted


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    text: str
    source: str  # the name shown for its data or its problem
    data: str | None = None  # a CSV file under data/; none for a typed problem
    test_every: int = 0  # makes every n-th row a test row
    drawn_rows: int = 0  # simulated from a typed problem
    project: Choices = field(default_factory=Choices)

    def open(self) -> Project:
        view = replace(self.project.view, gaze=replace(self.project.view.gaze, notes_open=True))
        choices = replace(self.project, view=view, notes=f"### {self.title}\n\n{self.text}")
        if choices.problem:
            project = choices.applied_to(
                Source(choices.problem.table(self.source)), choices.problem.roles
            )
            return (
                Analysis(project).with_drawn_rows(self.drawn_rows, 0)
                if self.drawn_rows
                else project
            )
        text = (resources.files("bdr_workbench.data") / str(self.data)).read_text("utf-8")
        imported = import_text(text, name=self.source)
        table = imported.table
        if self.test_every:
            table = replace(table, is_test=np.arange(1, len(table) + 1) % self.test_every == 0)
        return choices.applied_to(Source(table), imported.roles)


@cache
def lessons() -> dict[str, Lesson]:
    """By name, in the order of their files, which are called NN-name.toml."""
    files = (resources.files("bdr_workbench.resources") / "lessons").iterdir()
    found = {
        file.name.removesuffix(".toml").partition("-")[2]: tomllib.loads(file.read_text("utf-8"))
        for file in sorted(files, key=lambda file: file.name)
        if file.name.endswith(".toml")
    }
    return {name: from_plain({"name": name, **plain}, Lesson) for name, plain in found.items()}


def open_lesson(name: str) -> Project:
    if name not in lessons():
        raise InputError(
            f"There is no lesson {quoted(name)}. Choose one of {', '.join(lessons())}."
        )
    return lessons()[name].open()
