"""The class-parameter panel: the model, the priors, and each class's estimates."""

from functools import partial
from itertools import chain, repeat

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent, QStandardItemModel
from PySide6.QtWidgets import QSizePolicy, QTabBar

from bdr_workbench.controller import Controller
from bdr_workbench.model.numbers import exact_number, short_number
from bdr_workbench.model.project import Project
from bdr_workbench.model.shaping import PARAMETERS, Shaper, is_shapeable
from bdr_workbench.phrases import shortened
from bdr_workbench.scenes.style import blend
from bdr_workbench.theory.density import ParameterTable
from bdr_workbench.theory.families import FAMILIES
from bdr_workbench.ui.class_table import ClassTable
from bdr_workbench.ui.grid_view import Cell, Grid, GridView
from bdr_workbench.ui.settings_form import SettingsForm
from bdr_workbench.ui.theme import chrome
from bdr_workbench.ui.widgets import (
    Choice,
    Label,
    Notice,
    Panel,
    button,
    column,
    described,
    heading,
    menu_button,
    menu_text,
    row,
    tip,
)

_LEAST_ROWS = 3  # of parameters that stay in view; spare room shows more


def _prior_modes(project: Project) -> list[tuple[str, str]]:
    modes = [("equal", "Equal"), ("custom", "Set by hand")]
    if project.problem is None:
        return [("sample", "From the sample"), *modes]
    is_offered = project.problem.kind == "chain" or project.priors.mode == "sample"
    return [("sample", "In the long run")] * is_offered + modes


_RESTING = "What was set by hand for other features, classes or models waits for them."


class ParameterPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "parameterPanel")
        classes = controller.classes
        self._model = Choice(lambda name: self.attempt(classes.set_model, name))
        described(self._model, "Model", "The shape assumed for each class's density", "modelChoice")
        self._settings = SettingsForm(lambda *change: self.attempt(classes.set_option, *change))
        self._settings.hide()
        self._fold = button(
            "Settings ▸", "How the model is estimated", self._unfold, "modelSettings"
        )
        self._priors = Choice(lambda mode: self.attempt(classes.set_prior_mode, mode))
        described(self._priors, "Priors", "How likely each class is beforehand", "priorChoice")
        self._classes = ClassTable(controller, self.attempt)
        described(
            self._classes, "Classes", "Choose a class, leave it out or set its prior", "classTable"
        )
        more, menu = menu_button(
            "Class", "Rename, recolour or reorder the chosen class", "classMenu"
        )
        self._classes.fill_menu(menu)
        self._restore = button(
            "Back to the estimate",
            "Forget what was set by hand for this class, the table on show first",
            self._restore_estimate,
            "restoreEstimate",
        )
        self._restore.setProperty("framed", True)
        self._notes, self._owner = Notice("caution"), Label(tone="faint", wrap=True)
        self._notes.setObjectName("modelNotes")
        self._tabs = QTabBar(drawBase=False, expanding=False, elideMode=Qt.TextElideMode.ElideRight)
        described(
            self._tabs, "Parameters", "Which of the class's parameters to show", "parameterTabs"
        )
        self._tabs.currentChanged.connect(lambda _: self.refresh())
        self._tables: list[ParameterTable] = []
        self._values = described(
            GridView(narrowest=50),
            "Parameter values",
            "The chosen class's parameters",
            "parameterTable",
        )
        self._values.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._priors_title = Label()
        layout = column(
            row(heading("Classes"), None, more, self._fold, spacing=0),
            self._model,
            self._settings,
            row(self._priors_title, self._priors),
            self._classes,
            self.problem,
            self._notes,
            column(self._owner, self._tabs, spacing=0),
        )
        layout.addLayout(row(self._restore, None))
        layout.addWidget(self._values, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        project, analysis = self.controller.project, self.controller.analysis
        fitted = analysis.fitted
        if self.differs("model", project.settings, fitted.data, fitted.estimate):
            self._show_model()
        data = analysis.data
        if self.differs(
            "classes",
            data.classes,
            data.listed_classes,
            fitted.request.problem is None,
            fitted.family,
            self.theme,
        ):
            self._classes.show_classes(analysis, self.theme)
        if self.differs("sizes", data.listed_classes, data.class_sizes):
            self._classes.show_sizes(data.class_sizes)
        if self.differs("priors", data, analysis.project.priors):
            self._classes.show_priors(analysis)
            self._priors.offer(_prior_modes(analysis.project), analysis.project.priors.mode)
        for widget in (self._classes, self._priors):
            widget.setEnabled(not self.controller.classes_pending)
        chosen = self.controller.tools.chosen
        if self.differs("chosen", chosen, data.listed_classes):
            self._classes.show_chosen(chosen)
        if self.differs("tables", fitted, chosen):
            self._show_owner(chosen)
            self._show_tabs()
        if self.differs("values", fitted, chosen, self._tabs.currentIndex(), self.theme):
            self._show_values()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._classes.fit_rows()

    def _show_model(self) -> None:
        project, fitted = self.controller.project, self.controller.analysis.fitted
        settings, problem = project.settings, project.problem
        family = FAMILIES.get(problem.model if problem else settings.model or "", fitted.family)
        self._model.offer([(name, each.title) for name, each in FAMILIES.items()], family.name)
        self._model.setVisible(problem is None or problem.kind == "densities")
        items = self._model.model()
        assert isinstance(items, QStandardItemModel)
        for place, each in enumerate(FAMILIES.values()):
            objection = fitted.data.objections[each.name]
            items.item(place).setEnabled(not objection)
            items.item(place).setToolTip(tip(objection or each.description))
        names = fitted.settings_of(family)
        self._settings.show_settings(settings, names)
        self._fold.setVisible(bool(names))
        self._priors_title.setText(
            "Posterior" if problem and problem.kind == "posterior" else "Priors"
        )
        rests = len(fitted.by_hand) < len(fitted.request.by_hand)
        self._notes.say(" ".join([*[_RESTING] * rests, *fitted.density.notes]), most=300)

    def _show_owner(self, chosen: str) -> None:
        analysis, name = self.controller.analysis, shortened(chosen, 30)
        problem = analysis.project.problem
        if problem:
            self._tables = problem.tables(chosen)
            owner = {"chain": "Type P(next state → | state ↓)", "posterior": ""}
            self._owner.setText(owner.get(problem.kind, f"Type the parameters of {name}"))
        elif chosen in analysis.classes:
            self._tables = analysis.fitted.density.parameters(analysis.classes.index(chosen))
            title = f"P(past | next is {name})" if analysis.data.order else f"Parameters of {name}"
            self._owner.setText(title if self._tables else "")
        else:
            self._tables = []
            self._owner.setText(f"{name} is switched off.")

    def _typed(self, row: int, column: int, text: str) -> None:
        name, table = self.controller.tools.chosen, self._tabs.currentIndex()
        self.controller.classes.type_parameter(name, table, row, column, text)

    def _restore_estimate(self) -> None:
        """Of the table on show if that was set by hand, and otherwise of the other."""
        places = [place for place, is_set in enumerate(self._by_hand()) if is_set]
        place = self._tabs.currentIndex() if self._tabs.currentIndex() in places else places[0]
        name = self.controller.tools.chosen
        self.attempt(self.controller.classes.restore_estimate, name, PARAMETERS[place])

    def _by_hand(self) -> list[bool]:
        """For each table that can be overruled, whether it is."""
        analysis, name = self.controller.analysis, self.controller.tools.chosen
        if analysis.project.problem or name not in analysis.classes or not is_shapeable(analysis):
            return []
        return [Shaper(analysis, name).hand_set(each) is not None for each in PARAMETERS]

    def _show_tabs(self) -> None:
        marks = chain(self._by_hand(), repeat(False))
        titles = [menu_text(table.title) + " · by hand" * next(marks) for table in self._tables]
        with QSignalBlocker(self._tabs):
            while self._tabs.count() > len(titles):
                self._tabs.removeTab(self._tabs.count() - 1)
            for place, title in enumerate(titles):
                if place == self._tabs.count():
                    self._tabs.addTab(title)
                elif self._tabs.tabText(place) != title:
                    self._tabs.setTabText(place, title)

    def _show_values(self) -> None:
        place, by_hand = self._tabs.currentIndex(), self._by_hand()
        theme, colours, is_set = self.theme, chrome(self.theme), any(by_hand[place : place + 1])
        self._restore.setVisible(any(by_hand))
        editable = self.controller.analysis.project.problem or place < len(by_hand)
        self._values.grid_model.edited = (
            partial(self.attempt_in_cell, self._typed) if editable else None
        )
        rows = min(len(self._tables[place].rows), _LEAST_ROWS) + 1 if self._tables else 0
        self._values.setMinimumHeight(rows * self._values.row_height + 1)
        if not self._tables:
            self._values.show_grid(Grid((), (), lambda row, column: Cell(""), theme))
            return
        table = self._tables[place]
        digits = 6 if len(table.columns) <= 2 else 3

        def cell(row: int, column: int) -> Cell:
            value = float(table.values[row, column])
            # The deviations beside the mean belong to the covariance.
            marked = by_hand[1] if by_hand and (place, column) == (0, 1) else is_set
            return Cell(
                short_number(value, digits),
                exact_number(value),
                blend(theme.paper, colours.accent, 0.1) if marked else None,
                None if value else theme.faint_ink,
                frame=colours.danger if (row, column) == self.refused else None,
            )

        self._values.show_grid(Grid(table.rows, table.columns, cell, theme))

    def _unfold(self) -> None:
        folded = self._settings.isHidden()
        self._settings.setVisible(folded)
        self._fold.setText("Settings ▾" if folded else "Settings ▸")
