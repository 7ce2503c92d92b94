"""Editing the loss. Rows and columns count the classes that are on, as the table shows them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from bdr_workbench.arrays import Floats
from bdr_workbench.controller.state import State
from bdr_workbench.errors import InputError
from bdr_workbench.export.files import write_file
from bdr_workbench.model import loss_text
from bdr_workbench.model.numbers import parse_number
from bdr_workbench.theory import loss as losses
from bdr_workbench.theory.loss import LossMatrix


@dataclass(frozen=True)
class Preset:
    title: str
    description: str
    values: Callable[[Floats], Floats]


PRESETS = {
    "zero-one": Preset("0/1", "Every mistake costs 1: the MAP rule.", losses.zero_one),
    "balanced": Preset(
        "Class-balanced",
        "A mistake costs 1 / (classes × the class's prior), so rare classes count fully.",
        losses.class_balanced,
    ),
    "ordinal": Preset(
        "Ordinal distance",
        "A mistake costs the number of steps between the two classes.",
        losses.ordinal_distance,
    ),
}


def stepped(value: float, steps: int) -> float:
    """A loss some steps up or down a ladder of round values that is finer near zero."""
    if np.isinf(value):
        return value if steps >= 0 else stepped(1000.0, steps + 1)
    for _ in range(abs(steps)):
        direction = 1 if steps > 0 else -1
        size = abs(value) * (1 + 1e-9 * direction * np.sign(value))
        if size < 1:
            step = 0.05 if size > 0.5 else 0.01
        else:
            decade = 10.0 ** np.floor(np.log10(size))
            step = decade / 10 if size < 3 * decade else decade / 4
        rung = np.floor(value / step + 1e-6) + 1 if steps > 0 else np.ceil(value / step - 1e-6) - 1
        moved = float(f"{rung * step:.12g}")
        # A drag stops at zero, where most losses belong; gains are typed.
        value = min(max(moved, 0.0) if value >= 0 else moved, losses.LARGEST_LOSS)
    return max(value, -losses.LARGEST_LOSS)


class LossEdits:
    def __init__(self, state: State) -> None:
        self._state = state

    def set_cell(self, row: int, column: int, value: float, gesture: object = None) -> None:
        self._set_block("loss", row, column, [[value]], gesture)

    def type_cell(self, row: int, column: int, text: str) -> None:
        self.set_cell(row, column, parse_number(text))

    def paste(self, row: int, column: int, text: str, decimal_comma: bool = False) -> None:
        """Put a block at a cell. A whole matrix, or one with names, replaces the loss."""
        shown = self._state.current().loss
        cells = loss_text.split_cells(text, decimal_comma or loss_text.is_number(text))
        if cells and loss_text.has_names(cells, shown.classes):
            self._replace("paste", loss_text.parse_loss(text, shown.classes))
            return
        block = loss_text.parse_block(cells)
        height, width = len(block), len(block[0])
        if height == len(shown.classes) and width in (height, len(shown.actions)):
            row = column = 0
        if row + height > len(shown.classes) or column + width > len(shown.actions):
            raise InputError(
                f"A block of {height} × {width} does not fit at row {row + 1}, column {column + 1} "
                f"of this {len(shown.classes)} × {len(shown.actions)} loss. Select the cell for "
                "its top left corner, or add an action first."
            )
        self._set_block("paste", row, column, block)

    def transpose(self) -> None:
        """Swap truth and decision among the classes; extra actions have no rows to swap with."""
        shown = self._state.current().loss
        self._set_block("transpose", 0, 0, shown.values[:, : len(shown.classes)].T)

    def apply_preset(self, key: str) -> None:
        self._set_block("preset", 0, 0, PRESETS[key].values(self._state.current().priors))

    def add_action(self, name: str | None = None, cost: float | None = None) -> None:
        """By default a reject that costs half as much as the cheapest guess would."""
        analysis = self._state.current()
        if name is None:
            name = loss_text.default_action_names(analysis.whole_loss.actions, 1)[0]
        if cost is None:
            guess = analysis.loss.values[:, : len(analysis.classes)].mean(axis=0).min()
            cost = float(f"{guess / 2:.1g}") if np.isfinite(guess) else 1.0
        self._commit("add action", analysis.whole_loss.with_action(name.strip(), cost))

    def rename_action(self, old: str, new: str) -> None:
        whole = self._state.current().whole_loss
        self._commit("rename action", whole.with_action_renamed(old, new.strip()))

    def remove_action(self, name: str) -> None:
        self._commit("remove action", self._state.current().whole_loss.without_action(name))

    def load(self, path: Path) -> None:
        self._replace("load loss", loss_text.read_loss(path, self._state.current().classes))

    def save(self, path: Path) -> None:
        text = loss_text.loss_as_csv(self._state.current().loss)
        # With a byte-order mark, spreadsheets read class names in any script.
        write_file(path, text.encode("utf-8-sig"), self._state.project.source.files)

    def _set_block(
        self, name: str, row: int, column: int, block: ArrayLike, gesture: object = None
    ) -> None:
        analysis = self._state.current()
        height, width = np.shape(block)
        classes = analysis.classes[row : row + height]
        actions = analysis.loss.actions[column : column + width]
        self._commit(name, analysis.whole_loss.with_block(classes, actions, block), gesture)

    def _replace(self, name: str, loss: LossMatrix) -> None:
        self._state.edit(name, self._state.current().with_loss(loss))

    def _commit(self, name: str, loss: LossMatrix, gesture: object = None) -> None:
        if loss != self._state.analysis.whole_loss:
            self._state.edit(name, replace(self._state.project, loss=loss), gesture)
