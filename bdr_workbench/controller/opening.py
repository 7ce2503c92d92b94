"""Opening data: at once on a confident guess, or by way of a review."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path

from bdr_workbench.controller.review import Review
from bdr_workbench.controller.saving import Saving
from bdr_workbench.controller.state import State, prepare
from bdr_workbench.controller.worker import Worker
from bdr_workbench.datasets import Imported, ImportFailed, load_example
from bdr_workbench.errors import InputError
from bdr_workbench.model.added_rows import with_test_files
from bdr_workbench.model.analysis import Analysis, Results
from bdr_workbench.model.problem import Problem
from bdr_workbench.model.project import ClassChoice, Project
from bdr_workbench.model.source import Origin, project_among
from bdr_workbench.progress import Progress


class Opening:
    """The open project is untouched until the new one has been read and estimated."""

    def __init__(self, state: State, file: Saving) -> None:
        self.on_review: list[Callable[[Review], None]] = []
        self.on_opened: list[Callable[[tuple[Path, ...]], None]] = []
        self.on_replaced: list[Callable[[], None]] = []
        # Is given the step that replaces the open project, to take once no work would be lost.
        self.when_safe: Callable[[Callable[[], object]], object] = lambda go_on: go_on()
        self.loader = Worker(state.post, state.announce)
        self._state, self._file = state, file

    def example(self, key: str) -> None:
        self._load("the example", lambda _: prepare(Project.of(load_example(key))), at_once=True)

    def lesson(self, name: str) -> None:
        from bdr_workbench.model.lessons import open_lesson

        self._load("the lesson", lambda _: prepare(open_lesson(name)))

    def problem(self, problem: Problem, title: str = "New problem") -> None:
        self.loader.cancel()
        self._loaded(prepare(Project.typed(problem, title)))

    def files(self, paths: Iterable[Path], ask: bool = True, at_once: bool = False) -> None:
        """Data files or a project. With `ask`, an ambiguous or failed guess goes to a review."""
        absolute = tuple(path.absolute() for path in paths)
        if path := project_among(absolute):
            self._load(path.name, partial(_prepare_file, path), at_once, path)
        else:
            self._read(Origin(absolute), ask, at_once)

    def recovered(self, path: Path, then: Callable[[], None]) -> None:
        """An autosaved project, which stays unsaved work."""

        def adopt(prepared: Results) -> None:
            self._file.opened(None, None)
            self._state.adopt("recovery", prepared)
            then()

        def loaded(prepared: Results) -> None:
            self._state.announce()
            self.when_safe(partial(adopt, prepared))

        self.loader.submit("Recovering", partial(_prepare_file, path), loaded, self._failed)

    def text(self, text: str) -> None:
        if not text.strip():
            raise InputError("The clipboard holds no text. Copy a table from a spreadsheet first.")
        self._read(Origin(text=text), ask=True)

    def test_files(self, paths: Iterable[Path]) -> None:
        """Judge the rule on the rows of other files."""
        old, roles = self._state.analysis, self._state.project.roles
        origin = self._state.project.source.origin
        if origin is None or not origin.paths:
            self._add_test_rows(tuple(paths))
            return
        extended = replace(origin, test_paths=tuple(path.absolute() for path in paths))

        def work(progress: Progress) -> Results:
            imported = extended.read(progress, label=roles.label, features=roles.features)
            return _prepare_like(Project.of(replace(imported, roles=roles), extended), old)

        self._load("the test rows", work, continues=True)

    def _add_test_rows(self, paths: tuple[Path, ...]) -> None:
        """To data with no files to read again. It is an edit, so the work becomes unsaved."""
        project = self._state.project

        def work(progress: Progress) -> Results:
            return prepare(with_test_files(project, paths, progress)[0])

        def loaded(prepared: Results) -> None:
            self._state.announce()
            self._state.adopt("test rows", prepared)

        self.loader.submit("Opening the test rows", work, loaded, self._failed)

    def review(self) -> None:
        """Go back to the preview of the open data."""
        project = self._state.project
        if project.source.origin:
            self._offer(Review(project.source.origin, self._state.post, roles=project.roles))

    def accept(self, review: Review) -> None:
        project, old = review.project(), self._state.analysis
        before = old.project.source.origin
        now = replace(
            review.origin, paths=review.origin.paths[: len(before.paths) if before else 0]
        )
        same_files = before and replace(before, overrides=now.overrides) == now  # and maybe more
        self._load(
            project.source.table.name,
            lambda _: _prepare_like(project, old) if same_files else prepare(project),
            continues=bool(same_files),
        )

    def _read(self, origin: Origin, ask: bool, at_once: bool = False) -> None:
        def work(progress: Progress) -> Results | Review:
            outcome: Imported | ImportFailed
            try:
                outcome = origin.read(progress)
            except ImportFailed as failure:
                if not (ask and failure.previews):
                    raise
                outcome = failure
            if isinstance(outcome, ImportFailed) or (ask and outcome.doubts):
                return Review(origin, self._state.post, outcome)
            progress(1.0, "Estimating the classes")
            return prepare(Project.of(outcome, origin))

        self._load(origin.paths[0].name if origin.paths else "the table", work, at_once)

    def _load(
        self,
        name: str,
        work: Callable[[Progress], Results | Review],
        at_once: bool = False,
        path: Path | None = None,
        continues: bool = False,
    ) -> None:
        loaded = partial(self._loaded, path=path, continues=continues)
        self.loader.submit(f"Opening {name}", work, loaded, self._failed, at_once)

    def _loaded(
        self, outcome: Results | Review, path: Path | None = None, continues: bool = False
    ) -> None:
        """`continues` marks a new reading of the open data, which keeps the user's choices."""
        self._state.announce()
        if isinstance(outcome, Review):
            self._offer(outcome)
        elif continues and _has_classes_of(outcome.analysis, self._state.analysis):
            self._adopt(outcome, path)
        else:
            self.when_safe(partial(self._adopt, outcome, path))

    def _adopt(self, prepared: Results, path: Path | None) -> None:
        project = prepared.analysis.project
        origin = project.source.origin
        # Choices that were carried over to a new reading of data files are still unsaved.
        plain = Project(project.source, project.roles, structure=project.structure)
        self._file.opened(plain if origin else project, path)
        self._state.adopt(f"open {project.source.table.name}", prepared)
        for replaced in self.on_replaced:
            replaced()
        if paths := (path,) if path else origin.paths if origin else ():
            for listener in self.on_opened:
                listener(paths)

    def _failed(self, error: Exception) -> None:
        self._state.announce()
        self._state.report(error)

    def _offer(self, review: Review) -> None:
        for listener in self.on_review:
            listener(review)


def _prepare_file(path: Path, progress: Progress) -> Results:
    from bdr_workbench.model.project_file import read_project

    return prepare(read_project(path))


def _has_classes_of(new: Analysis, old: Analysis) -> bool:
    """Whether the choices made for the old reading apply to the new one."""
    subject = attrgetter("project.roles.label", "data.whole.class_names")
    return bool(subject(new) == subject(old))


def _prepare_like(project: Project, old: Analysis) -> Results:
    """Prepare a new reading of the same data, keeping the user's choices where they still apply."""
    same_label = project.roles.label == old.project.roles.label
    if same_label:
        names = ClassChoice(names=old.project.classes.names)
        validation = old.project.validation
        project = replace(
            project, structure=old.project.structure, classes=names, validation=validation
        )
    fresh = prepare(project)
    if not _has_classes_of(fresh.analysis, old):
        return prepare(
            replace(fresh.analysis.project, notes=old.project.notes), fresh.analysis.fitted
        )
    view = replace(old.project.view, gaze=project.view.gaze)
    kept = replace(
        old.project, source=project.source, roles=project.roles, view=view, judged="test"
    )
    return prepare(kept, fresh.analysis.fitted)
