"""The dataset panel: what was opened, its label and its features."""

from functools import partial

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QWidget

from bdr_workbench.controller import Controller
from bdr_workbench.datasets import label_candidates, reason_to_set_aside
from bdr_workbench.phrases import counted
from bdr_workbench.ui.draw_form import DrawForm
from bdr_workbench.ui.structure_form import StructureForm
from bdr_workbench.ui.widgets import (
    Choice,
    Label,
    Notice,
    Panel,
    button,
    column,
    described,
    menu_button,
    row,
    scaled_font,
    tip,
)

_NAME = Qt.ItemDataRole.UserRole
_MOST_VISIBLE_FEATURES = 5


class DatasetPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "datasetPanel")
        self._name, self._summary = Label(wrap=True), Label(tone="faint", wrap=True)
        self._name.setFont(scaled_font(self.font(), 1.25, bold=True))
        self._summary.setObjectName("datasetSummary")
        self._assumed, self._notes = Notice("faint"), Notice("caution")
        self._assumed.setObjectName("assumptions")
        description = "Check or change how the file was read"
        self.review_button = button(
            "Import view…", description, controller.open.review, "reviewImport"
        )
        self._label = Choice(lambda name: self.attempt(controller.data.set_label, name))
        described(self._label, "Label", "The column that holds each row's class", "labelChoice")
        self._features = described(
            QListWidget(),
            "Features",
            "Tick the columns that the rule may use. Right-click one to change its kind.",
            "featureList",
        )
        self._features.setUniformItemSizes(True)
        self._features.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self._features.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._features.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._features.customContextMenuRequested.connect(self._pop_up)
        self._features.itemChanged.connect(self._ticked)
        self._count = Label()
        choose, self._menu = menu_button("Choose", "Tick many features at once", "featureMenu")
        self._fill_menu(self._menu)
        self._structure = StructureForm(controller, self.attempt)
        self._draw = DrawForm(controller, self.attempt)
        self._label_row, self._feature_box = QWidget(), QWidget()
        self._label_row.setLayout(row(Label("Label"), self._label))
        self._feature_box.setLayout(
            column(row(self._count, None, choose), self._features, spacing=0)
        )
        self.setLayout(
            column(
                column(self._name, self._summary, self._assumed, spacing=2),
                self._label_row,
                self._structure,
                self._feature_box,
                self._draw,
                self.problem,
                self._notes,
            )
        )

    def refresh(self) -> None:
        project, dataset = self.controller.project, self.controller.analysis.data.whole
        source, roles = project.source, project.roles
        columns = source.table.name if source.painted else source  # a stroke changes only rows
        group = project.structure.group
        declared = project.problem is not None or source.painted
        if self.differs("columns", columns, roles.label, roles.categorical):
            self._name.setText(source.table.name)
            assumed = "; ".join(source.assumptions)
            self._assumed.say(f"Assumed: {assumed}" if assumed else "", most=110)
            labels = dict.fromkeys([*label_candidates(source.table), roles.label])
            self._label.offer([(name, name) for name in labels], roles.label)
            self._list_columns()
        if self.differs(
            "structure", columns, roles.label, project.structure, project.problem is None
        ):
            self._label_row.setVisible(not declared)
            self._feature_box.setVisible(not declared and not project.structure.order)
            self._structure.refresh()
            self._draw.refresh()
        if self.differs("ticks", columns, roles, group):
            used = set(roles.features) - {group}
            offered = self._features.count() - (group is not None)
            self._count.setText(f"Features ({len(used):,} of {offered:,})")
            with QSignalBlocker(self._features):
                for item in self._items():
                    ticked = item.data(_NAME) in used
                    item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
                    item.setHidden(item.data(_NAME) == group)
        if self.differs("dataset", dataset):
            test = [counted(len(dataset.test), "test row")] if dataset.test else []
            rows = counted(len(dataset.training), "simulated row" if project.problem else "row")
            rows = rows if len(dataset.training) or source.painted else "typed in, no rows"
            self._summary.setText(" · ".join([rows, *test, f"{len(dataset.class_names)} classes"]))
            self._notes.say(" ".join(dataset.notes), most=160)

    def _list_columns(self) -> None:
        """Items are reused, because this can run inside a signal from one of them."""
        table, roles = self.controller.project.source.table, self.controller.project.roles
        columns = [each for each in table.columns if each.name != roles.label]
        with QSignalBlocker(self._features):
            while self._features.count() > len(columns):
                self._features.takeItem(self._features.count() - 1)
            self._features.addItems([""] * (len(columns) - self._features.count()))
            used = set(roles.features)
            for item, each in zip(self._items(), columns, strict=True):
                aside = "" if each.name in used else reason_to_set_aside(table, each)
                remark = aside or ("categories" if each.name in roles.categorical else "")
                item.setText(f"{each.name}  ({remark})" if remark else each.name)
                item.setData(_NAME, each.name)
                item.setToolTip(tip(f"{item.text()}\nRight-click to change its kind."))
                item.setCheckState(item.checkState())
        rows = min(len(columns), _MOST_VISIBLE_FEATURES)
        height = self._features.sizeHintForRow(0)
        self._features.setMinimumHeight(min(rows, 4) * height + 4)
        self._features.setMaximumHeight(rows * height + 4)

    def _items(self) -> list[QListWidgetItem]:
        return [self._features.item(index) for index in range(self._features.count())]

    def _selected(self) -> list[str]:
        return [item.data(_NAME) for item in self._features.selectedItems()]

    def _ticked(self, item: QListWidgetItem) -> None:
        used = item.checkState() == Qt.CheckState.Checked
        self.attempt(self.controller.data.use_features, [item.data(_NAME)], used)

    def _fill_menu(self, menu: QMenu) -> None:
        data, attempt = self.controller.data, self.attempt
        for text, intention in {
            "Use all": data.use_all_features,
            "Use only the plotted": lambda: data.set_features(self.controller.analysis.view.axes),
            "Use only the highlighted": lambda: data.set_features(self._selected()),
            "Leave out the highlighted": lambda: data.use_features(self._selected(), False),
            "Read the highlighted as numbers": lambda: data.set_kind(self._selected(), "numeric"),
            "Read the highlighted as categories": lambda: data.set_kind(
                self._selected(), "categorical"
            ),
        }.items():
            menu.addAction(text, partial(attempt, intention))
        menu.aboutToShow.connect(self._enable_entries)

    def _enable_entries(self) -> None:
        for action in self._menu.actions():
            action.setEnabled("highlighted" not in action.text() or bool(self._selected()))

    def _pop_up(self, position: QPoint) -> None:
        self._menu.popup(self._features.viewport().mapToGlobal(position))
