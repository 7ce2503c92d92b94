"""Export a figure: its look and size, beside a preview that follows them."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QImage, QValidator
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from bdr_workbench.controller.exporting import Subject
from bdr_workbench.errors import InputError
from bdr_workbench.export.figures import FIGURES, FORMATS, for_animation
from bdr_workbench.model.figure_style import CM_PER_INCH, LOOKS, MEASURES, PRESETS
from bdr_workbench.model.sweeping import Sweep
from bdr_workbench.ui.file_dialogs import choose_target, preferences
from bdr_workbench.ui.preview import Preview
from bdr_workbench.ui.sweep_fields import SweepFields
from bdr_workbench.ui.widgets import (
    Choice,
    Label,
    Notice,
    button_box,
    column,
    described,
    heading,
    row,
)

if TYPE_CHECKING:
    from bdr_workbench.ui.main_window import MainWindow

Subjects = dict[str, tuple[str, Subject]]  # by name, each with its title

_ROLE = QDialogButtonBox.ButtonRole
_PAUSE = 60  # milliseconds without a change before the preview is drawn
_STEPS = {"width": 0.5, "height": 0.5, "dpi": 50, "font_size": 0.5}
_TIPS = {
    "width": "The width on paper",
    "height": "The height on paper, with the legend and the caption",
    "dpi": "Dots per inch of a PNG, and of any colour map in a PDF or an SVG",
    "font_size": "Markers and lines grow with the text",
}


def copy_figure(window: "MainWindow", subject: Subject) -> None:
    def done(png: bytes) -> None:
        QGuiApplication.clipboard().setImage(QImage.fromData(png))
        window.statusBar().showMessage("Copied the figure", 6000)

    window.controller.export.picture(subject, done)


class _NumberBox(QDoubleSpinBox):
    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        """Takes a decimal point or a decimal comma, whichever the system prefers."""
        return super().validate(re.sub("[.,]", self.locale().decimalPoint(), text), position)


class FigureDialog(QDialog):
    def __init__(self, window: "MainWindow", subjects: Subjects, form: str | None = None) -> None:
        super().__init__(window)
        self._window, self._controller, self._subjects = window, window.controller, subjects
        self.setObjectName("figureDialog")
        self.setWindowTitle("Export a figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE)
        self._timer.timeout.connect(self._draw)
        self._preview = described(Preview(self._timer.start), "Preview", "", "figurePreview")
        self._facts, self._problem = Label(tone="faint"), Notice("danger")
        self._facts.setObjectName("figureFacts")
        self._problem.setObjectName("figureProblem")
        side = QWidget()
        side.setLayout(column(self._make_form(form), self._problem, None))
        side.setFixedWidth(320)
        buttons = button_box(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self._copy = buttons.addButton("&Copy", _ROLE.ActionRole)
        described(self._copy, "Copy", "Put the figure on the clipboard as an image", "figureCopy")
        self._copy.clicked.connect(lambda: self._finish(copy_figure, window, self._subject))
        save = buttons.addButton("&Save…", _ROLE.ActionRole)
        described(save, "Save", "Choose where to save the figure", "figureSave")
        save.clicked.connect(lambda: self._attempt(self._choose_file))
        for each in buttons.findChildren(QPushButton):
            each.setAutoDefault(False)  # Enter settles a number, and must not end the dialog
        body = row(self._preview, side, spacing=18)
        body.setStretch(0, 1)
        layout = column(body, row(self._facts, None, buttons), spacing=12)
        layout.setContentsMargins(16, 16, 16, 12)
        self.setLayout(layout)
        self.resize(min(window.width() - 160, 1280), min(window.height() - 90, 800))
        self._refresh()

    def done(self, result: int) -> None:
        self._timer.stop()
        self._controller.export.previewer.cancel()
        self._controller.announce()
        super().done(result)

    def _make_form(self, form: str | None) -> QFormLayout:
        def changing(field: str) -> Callable[[Any], None]:
            return lambda value: self._change(**{field: value})

        self._plot, self._format = (Choice(lambda _: self._refresh()) for _ in range(2))
        self._preset, self._look = Choice(changing("preset")), Choice(changing("look"))
        self._title = QLineEdit(placeholderText="None", maxLength=200)
        self._title.textEdited.connect(changing("title"))
        self._caption = QCheckBox("With the model, priors and loss")
        self._caption.toggled.connect(changing("caption"))
        self._sweep = SweepFields(self._controller, self._refresh)
        self._numbers: dict[str, QDoubleSpinBox] = {}
        for field, (name, unit, least, most) in MEASURES.items():
            box = _NumberBox(decimals=int(field != "dpi"), minimum=least, maximum=most)
            box.setSuffix(f" {unit}")
            box.setSingleStep(_STEPS[field])
            box.setKeyboardTracking(False)
            box.valueChanged.connect(
                lambda value, f=field: self._change(**{f: int(value) if f == "dpi" else value})
            )
            self._numbers[field] = described(box, name, _TIPS[field], f"figure{name.split()[0]}")
        titles = [(name, title) for name, (title, _) in self._subjects.items()]
        self._plot.offer(titles, titles[0][0])
        remembered = preferences().value("figure format")
        self._format.offer(
            list(FORMATS.items()), form or (remembered if remembered in FORMATS else "pdf")
        )

        self._form = layout = QFormLayout(verticalSpacing=7, horizontalSpacing=12)
        parts: tuple[str | QWidget, ...] = (
            "What",
            described(self._plot, "Plot", "The plots on screen come first", "figurePlot"),
            described(self._format, "Format", "PDF and SVG stay sharp at any size", "figureFormat"),
            *self._sweep.fields,
            "Size",
            described(self._preset, "Preset", "Sizes that suit a use", "figurePreset"),
            *self._numbers.values(),
            "Look",
            described(self._look, "Colours", "Hatching survives a photocopier", "figureLook"),
            described(self._title, "Title", "A heading over this plot", "figureTitle"),
            described(
                self._caption, "Caption", "Say under the plot what it shows", "figureCaption"
            ),
        )
        for part in parts:
            if isinstance(part, str):
                title = heading(part)
                title.setContentsMargins(0, 10 * bool(layout.rowCount()), 0, 0)
                layout.addRow(title)
            else:
                layout.addRow(Label(part.accessibleName()), part)
        return layout

    @property
    def _name(self) -> str:
        return str(self._plot.currentData())

    @property
    def _subject(self) -> Subject:
        return self._subjects[self._name][1]

    @property
    def _is_animated(self) -> bool:
        return bool(self._format.currentData() == "gif")

    def _chosen_sweep(self) -> Sweep | None:
        if self._is_animated and self._name not in FIGURES:
            raise InputError("This plot does not follow a sweep. Choose another plot or format.")
        return self._sweep.sweep() if self._is_animated else None

    def _change(self, **changes: Any) -> None:
        self._controller.export.set_style(self._name, **changes)
        self._refresh()

    def _refresh(self) -> None:
        style = self._controller.project.figure_style
        presets: list[tuple[str | None, str]] = [(key, each[0]) for key, each in PRESETS.items()]
        self._preset.offer(presets + [(None, "Custom")] * (not style.preset), style.preset)
        self._look.offer(list(LOOKS.items()), style.look)
        for field, box in self._numbers.items():
            with QSignalBlocker(box):
                box.setValue(getattr(style, field))
        with QSignalBlocker(self._caption):
            self._caption.setChecked(style.caption)
        if self._title.text() != style.title(self._name):
            self._title.setText(style.title(self._name))
        if self._is_animated:
            self._sweep.offer()
        for each in self._sweep.fields:
            self._form.setRowVisible(each, self._is_animated)
        self._copy.setEnabled(not self._is_animated)
        self._timer.start()

    def _draw(self) -> None:
        def ask() -> None:
            sweep, pixels = self._chosen_sweep(), self._preview.pixels()
            preview = self._controller.export.preview
            preview(self._subject, sweep, pixels, self._show, self._problem.say)

        self._attempt(ask)

    def _show(self, png: bytes) -> None:
        image = self._preview.image = QImage.fromData(png)
        self._preview.update()
        style = self._controller.project.figure_style
        width, height = style.width, style.height
        needed = width * image.height() / image.width()
        is_taller = needed > height * (1 + 3 / image.height())
        inches = width / CM_PER_INCH, (needed if is_taller else height) / CM_PER_INCH
        dpi = (for_animation(style) if self._is_animated else style).dpi
        facts = ["{:.2f} × {:.2f} in".format(*inches)]
        if self._format.currentData() in ("png", "gif"):
            facts.append("{:,} × {:,} pixels".format(*(int(side * dpi) for side in inches)))
        facts += [f"{needed:.1f} cm high, to leave room for the plot"] * is_taller
        facts += ["the middle of the sweep"] * self._is_animated
        self._facts.setText(" · ".join(facts))

    def _choose_file(self) -> None:
        form, sweep = self._format.currentData(), self._chosen_sweep()
        if not sweep:
            preferences().setValue("figure format", form)
        stem = f"{Path(self._controller.file.name).stem} {self._name}".lower()
        save = partial(self._controller.export.figure, self._subject, sweep=sweep)
        choose_target(
            self, "Save the figure", stem, {form: FORMATS[form]}, partial(self._finish, save)
        )

    def _finish(self, intention: Callable[..., object], *arguments: object) -> None:
        if self._attempt(partial(intention, *arguments)):
            self.accept()

    def _attempt(self, intention: Callable[[], object]) -> bool:
        self._problem.say("")
        try:
            intention()
        except InputError as error:
            self._problem.say(str(error))
            return False
        return True
