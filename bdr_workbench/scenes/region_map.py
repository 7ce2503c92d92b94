"""Decision regions as a layer: pixels for the screen, and outlines for files."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.caching import cached_property
from bdr_workbench.scenes.style import Colour
from bdr_workbench.theory.grid import DensityGrid

Pixels = NDArray[np.uint32]  # 0xAARRGGBB, with the lowest y first

BOUNDARY_WIDTH = 1.5
SHADING_STRIDE = 2  # a colour map is smooth, so one sample serves this many pixels each way


@dataclass(frozen=True, eq=False)
class Crossings:
    """Where a boundary passes between two neighbouring pixels."""

    first: Integers  # flat indices
    step: Integers  # to the second pixel: 1 across, or the width upwards
    first_lead: Floats  # how far each pixel's decision leads the other's
    second_lead: Floats


@dataclass(frozen=True, eq=False)
class Outline:
    """An action's region as paths of points with matplotlib's path codes."""

    action: int
    areas: list[tuple[Floats, Integers]]
    borders: list[Floats]


@dataclass(frozen=True, eq=False)
class RegionMap:
    grid: DensityGrid
    priors: Floats
    loss: Floats
    colours: tuple[Colour, ...]  # one per action
    ink: Colour
    shading: Pixels | None = None  # a colour map that takes the place of the flat colours

    @cached_property
    def decisions(self) -> Integers:
        return self.grid.decisions(self.priors, self.loss)

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """Left, right, bottom and top."""
        xs, ys = self.grid.xs, self.grid.ys
        dx, dy = (xs[-1] - xs[0]) / (len(xs) - 1), (ys[-1] - ys[0]) / (len(ys) - 1)
        return xs[0] - dx / 2, xs[-1] + dx / 2, ys[0] - dy / 2, ys[-1] + dy / 2

    def pixels(self, pixel_ratio: float = 1.0) -> Pixels:
        """The regions with their anti-aliased boundaries."""
        if self.shading is None:
            starts = np.concatenate([[0], self._run_ends + 1])
            palette = np.array([packed(colour) for colour in self.colours], dtype=np.uint32)
            lengths = np.diff(starts, append=self.decisions.size)
            image = palette[self.decisions.ravel()[starts]].repeat(lengths)
        else:
            image = self.shading.repeat(SHADING_STRIDE, 1).repeat(SHADING_STRIDE, 0).ravel()
        self._ink_boundaries(image, BOUNDARY_WIDTH * pixel_ratio / 2)
        return np.asarray(image).reshape(self.grid.shape)

    def outlines(self) -> Iterator[Outline]:
        """Each region as the area where its action's lead is positive."""
        from contourpy import contour_generator

        for action, margin in self._margins():
            contours = contour_generator(
                self.grid.xs, self.grid.ys, margin, line_type="Separate", fill_type="OuterCode"
            )
            areas = list(zip(*contours.filled(0.0, np.inf), strict=True))
            yield Outline(action, areas, list(contours.lines(0.0)))  # type: ignore[arg-type]

    def boundaries(self) -> Iterator[Floats]:
        """Every border once, so that dashes along it do not overlap."""
        from contourpy import contour_generator

        for action, margin in self._margins():
            later = np.ma.masked_array(margin, self.decisions < action)
            contours = contour_generator(self.grid.xs, self.grid.ys, later, line_type="Separate")
            yield from contours.lines(0.0)  # type: ignore[misc]

    def _margins(self) -> Iterator[tuple[int, Floats]]:
        """Each action that has a region, with a field that is positive just there."""
        crossings = self._crossings
        leads = np.ones(self.decisions.size)
        leads[crossings.first] = crossings.first_lead
        leads[crossings.first + crossings.step] = crossings.second_lead
        field = leads.reshape(self.grid.shape)
        for action in np.flatnonzero(np.bincount(self.decisions.ravel())).tolist():
            yield action, np.where(self.decisions == action, field, -field)

    @cached_property
    def _run_ends(self) -> Integers:
        flat = self.decisions.ravel()
        return np.flatnonzero(flat[1:] != flat[:-1])

    @cached_property
    def _crossings(self) -> Crossings:
        flat, width = self.decisions.ravel(), self.grid.shape[1]
        across = self._run_ends[(self._run_ends + 1) % width > 0]
        upwards = np.flatnonzero(flat[width:] != flat[:-width])
        first = np.concatenate([across, upwards])
        step = np.repeat([1, width], [len(across), len(upwards)])
        pixels = np.concatenate([first, first + step])
        winners = flat[pixels]
        rivals = np.roll(winners, len(first))
        leads = self.grid.margins(self.priors, self.loss, pixels, winners, rivals)
        return Crossings(first, step, leads[: len(first)], leads[len(first) :])

    def _ink_boundaries(self, image: Pixels, half_width: float) -> None:
        """Darken the pixels in line with each crossing by how much of them the stroke covers."""
        crossings = self._crossings
        place = crossings.first_lead / (crossings.first_lead + crossings.second_lead)
        reach = int(np.ceil(half_width + 0.5))
        taps = np.arange(1 - reach, reach + 1)[:, None]
        cover = (np.clip(half_width + 0.5 - np.abs(taps - place), 0, 1) * 255).astype(np.uint8)
        touched = np.flatnonzero(cover)
        # A pixel near two crossings keeps the last value written, so the darkest goes last.
        touched = touched[np.argsort(cover.ravel()[touched], kind="stable")]
        targets = (crossings.first + taps * crossings.step).ravel()[touched]
        inside = (targets >= 0) & (targets < len(image))
        targets, weights = targets[inside], cover.ravel()[touched[inside]].astype(np.uint32) + 1
        under, ink = image[targets], np.uint32(packed(self.ink))
        mixed = np.full(len(targets), 0xFF000000, dtype=np.uint32)
        for channels in (np.uint32(0xFF00FF), np.uint32(0x00FF00)):
            mixed |= (
                (under & channels) * (256 - weights) + (ink & channels) * weights
            ) >> 8 & channels
        image[targets] = mixed


def packed(colour: Colour) -> int:
    return 0xFF000000 | int(colour[1:], 16)


def pack_channels(rgb: Floats) -> Pixels:
    """Pixels from red, green and blue rows between 0 and 255."""
    red, green, blue = (rgb + 0.5).astype(np.int32).view(np.uint32)
    return np.asarray(np.uint32(0xFF000000) | red << 16 | green << 8 | blue)
