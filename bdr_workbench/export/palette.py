"""How a scene's colours reach the page: as they are, or as greys with hatches and dashes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.scenes.region_map import RegionMap
from bdr_workbench.scenes.scene import Area, Boxes, Inset, Key, Layer, Line, Scene, Steady
from bdr_workbench.scenes.style import Colour, blend, to_hex, to_rgb

Properties = dict[str, Any]  # of a matplotlib artist

_LUMA = np.array([0.299, 0.587, 0.114])
_PALEST_FULL = 200
_HATCHES = ("////", "....", "\\\\\\\\", "||||", "----", "xxx", "+++", "oo")
_GROUNDS = ("#ffffff", "#e4e4e4", "#c8c8c8", "#f2f2f2")
_MARKER_TONES = ("#1a1a1a", "#ffffff", "#808080", "#c4c4c4")
_DASHES = ((), (4, 1.5), (1, 1.2), (5, 1.2, 1, 1.2), (9, 2), (4, 1.2, 1, 1.2, 1, 1.2), (2, 3))
_LINE_TONES = ("#1a1a1a", "#6e6e6e", "#a0a0a0")


def leaves(layers: Iterable[Layer]) -> Iterator[Layer]:
    for layer in layers:
        yield from leaves(layer.layers) if isinstance(layer, Steady | Inset) else [layer]


class Palette:
    key_length = 1.7  # in ems of the legend

    def __init__(self, scenes: Sequence[Scene]) -> None:
        self._filled: set[Colour] = set()
        self._stroked: set[Colour] = set()
        for layer in leaves(layer for scene in scenes for layer in scene.layers):
            match layer:
                case RegionMap() | Boxes():
                    self._filled.update(layer.colours)
                case Area():
                    self._filled.add(layer.colour)
                case Line():
                    self._stroked.add(layer.colour)

    def plain(self, colour: Colour) -> Colour:
        return colour

    def pixels(self, rgb: Floats) -> Floats:
        return rgb

    def hatch(self, colour: Colour) -> str | None:
        return None

    def backing(self) -> Properties | None:
        """What lies behind a text within the plot."""
        return None

    def area(self, colour: Colour) -> Properties:
        # A hairline of its own colour closes the seam that viewers leave between neighbours.
        return {"facecolor": self.plain(colour), "edgecolor": self.plain(colour), "linewidth": 0.2}

    def line(self, colour: Colour, dashed: bool = False) -> Properties:
        return {"color": self.plain(colour), "linestyle": (0, (4, 3)) if dashed else "-"}

    def marker(self, fill: Colour | None, edge: Colour | None) -> Properties:
        face, rim = (self.plain(colour) if colour else "none" for colour in (fill, edge))
        return {"markerfacecolor": face, "markeredgecolor": rim}

    def key(self, key: Key) -> Key:
        return key


class GreyPalette(Palette):
    """Each coloured entry of the legend gets a number, which picks its hatch, dashes and tone."""

    key_length = 3.0  # which shows a whole pattern of dashes

    def __init__(self, scenes: Sequence[Scene]) -> None:
        super().__init__(scenes)
        theme = scenes[0].theme
        self._numbers: dict[Colour, int] = {}
        neutral = {None, theme.paper, theme.ink, theme.faint_ink, theme.rule}
        for key in (key for scene in scenes for key in scene.legend):
            colours = [c for c in (key.fill, key.line, key.patch) if c and c not in neutral]
            known = [self._numbers[c] for c in colours if c in self._numbers]
            number = known[0] if known else len(set(self._numbers.values()))
            for colour in colours:
                self._numbers.setdefault(colour, number)
            if key.fill in colours:  # a colour map's legend leaves the regions' tints out
                self._numbers.setdefault(blend(theme.paper, key.fill, theme.tint), number)

    def plain(self, colour: Colour) -> Colour:
        return to_hex(self.pixels(to_rgb(colour)))

    def pixels(self, rgb: Floats) -> Floats:
        return np.asarray((rgb @ _LUMA)[..., None].repeat(3, axis=-1))

    def hatch(self, colour: Colour) -> str | None:
        """Only where there are areas to tell apart."""
        if colour not in self._numbers or len(self._filled & self._numbers.keys()) < 2:
            return None
        return _HATCHES[self._numbers[colour] % len(_HATCHES)]

    def backing(self) -> Properties | None:
        is_hatched = any(map(self.hatch, self._filled))
        return {"boxstyle": "round,pad=0.12", "fc": "#ffffff", "lw": 0} if is_hatched else None

    def area(self, colour: Colour) -> Properties:
        if not self.hatch(colour):
            return super().area(colour)
        ground = _GROUNDS[self._numbers[colour] // len(_HATCHES) % len(_GROUNDS)]
        # A bar in a class's full colour must stand out from the tint of its own region.
        is_full = to_rgb(colour) @ _LUMA < _PALEST_FULL
        face, ink = (blend(ground, "#000000", 0.2), "#404040") if is_full else (ground, "#a4a4a4")
        return {"facecolor": face, "edgecolor": ink, "linewidth": 0.4, "hatch": self.hatch(colour)}

    def line(self, colour: Colour, dashed: bool = False) -> Properties:
        if colour not in self._numbers:
            return super().line(colour, dashed)
        turn, place = divmod(self._numbers[colour], len(_DASHES))
        tone = _LINE_TONES[(turn + dashed) % len(_LINE_TONES)]
        return {"color": tone, "linestyle": (0, _DASHES[place]) if place else "-"}

    def marker(self, fill: Colour | None, edge: Colour | None) -> Properties:
        if fill is None or fill not in self._numbers:
            return super().marker(fill, edge)
        return super().marker(_MARKER_TONES[self._numbers[fill] % len(_MARKER_TONES)], "#1a1a1a")

    def key(self, key: Key) -> Key:
        """Colour no longer ties a marker to its curve and its region, so the key shows them."""
        number = self._numbers.get(key.fill or key.line or key.patch or "")

        def among(colours: Iterable[Colour]) -> Colour | None:
            return next((c for c in colours if self._numbers.get(c, -1) == number), None)

        patch, line = among(filter(self.hatch, sorted(self._filled))), among(sorted(self._stroked))
        return replace(key, patch=key.patch or patch, line=key.line or line)
