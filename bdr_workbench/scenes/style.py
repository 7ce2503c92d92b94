"""Colours and markers. A class keeps its own everywhere."""

import colorsys
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bdr_workbench.arrays import Floats

Colour = str  # "#rrggbb"

# Okabe and Ito's colours, then others that stay apart from them in hue or in lightness.
_CLASS_COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00",
    "#56b4e9", "#7b4fb3", "#999933", "#a8325e", "#8c6239",
    "#44c7b6", "#4a55e0", "#ee8877", "#3d7a2e", "#d9c627",
    "#b39ddb", "#d626b5", "#2f6f7a", "#8fcb6b", "#e0243c",
)  # fmt: skip
_EXTRA_ACTION_COLOURS = ("#7d8590", "#a39171", "#5f7f95", "#96788c")
_SYMBOLS = ("circle", "square", "triangle", "diamond", "down", "plus", "star", "cross", "pentagon")


@dataclass(frozen=True)
class Theme:
    name: str
    paper: Colour
    ink: Colour
    faint_ink: Colour
    rule: Colour  # hairlines
    highlight: Colour  # selected rows
    probe: Colour
    tint: float  # how much of its colour a region takes
    heat: tuple[Colour, ...]  # from low to high


LIGHT = Theme(
    "light", "#ffffff", "#1f2430", "#5d6675", "#d3d8e0", "#ffe45c", "#c2185b", 0.2,
    ("#fffdf7", "#fde8c4", "#f8bd8d", "#e9857a", "#b85c8e"),
)  # fmt: skip
DARK = Theme(
    "dark", "#171a21", "#e6e9ef", "#9aa3b2", "#3a404d", "#8f7d1f", "#ff7ab0", 0.24,
    ("#171a21", "#34284f", "#66336b", "#a04a68", "#cf7a5f"),
)  # fmt: skip


@dataclass(frozen=True)
class Look:
    """How a class or an extra action is drawn."""

    name: str
    colour: Colour
    symbol: str | None = None  # an extra action has no points


@lru_cache(maxsize=16)
def looks_of(
    names: tuple[str, ...],
    all_classes: tuple[str, ...],
    theme: Theme,
    own: tuple[tuple[str, Colour], ...] = (),
) -> tuple[Look, ...]:
    """Looks for classes and extra actions, by each class's place in the data's own order."""
    places = {name: place for place, name in enumerate(all_classes)}
    extras, chosen = [name for name in names if name not in places], dict(own)
    return tuple(
        Look(
            name,
            chosen.get(name) or _class_colour(places[name], theme),
            _SYMBOLS[places[name] % len(_SYMBOLS)],
        )
        if name in places
        else Look(name, _EXTRA_ACTION_COLOURS[extras.index(name) % len(_EXTRA_ACTION_COLOURS)])
        for name in names
    )


def _class_colour(place: int, theme: Theme) -> Colour:
    if place < len(_CLASS_COLOURS):
        colour = _CLASS_COLOURS[place]
    else:
        lightness = (0.36, 0.5, 0.62)[place % 3]
        colour = to_hex(255 * np.array(colorsys.hls_to_rgb(place * 0.381966 % 1, lightness, 0.6)))
    return blend(colour, "#ffffff", 0.16) if theme is DARK else colour


def to_rgb(colour: Colour) -> Floats:
    return np.array(list(bytes.fromhex(colour[1:])), dtype=float)


def to_hex(rgb: Floats) -> Colour:
    return "#" + bytes(np.rint(rgb).astype(np.uint8)).hex()


@lru_cache(maxsize=4096)
def blend(base: Colour, other: Colour, amount: float) -> Colour:
    return to_hex(to_rgb(base) * (1 - amount) + to_rgb(other) * amount)


def region_colour(look: Look, theme: Theme) -> Colour:
    return blend(theme.paper, look.colour, theme.tint * (1 if look.symbol else 1.4))


@lru_cache
def outline_of(symbol: str) -> Floats:
    """A marker's corners, about one unit across with y upwards, sized to look equally heavy."""
    if symbol in ("plus", "cross"):
        arm = np.array([0.58 - 0.2j, 0.58 + 0.2j, 0.2 + 0.2j])
        corners = np.outer(1j ** np.arange(4), arm).ravel() * (1j**0.5 if symbol == "cross" else 1)
    else:
        count, radii, turn = {
            "circle": (32, [0.5], 0),
            "square": (4, [0.62], 0.5),
            "triangle": (3, [0.68], 0),
            "diamond": (4, [0.64], 0),
            "down": (3, [0.68], 0.5),
            "star": (10, [0.72, 0.34], 0),
            "pentagon": (5, [0.56], 0),
        }[symbol]
        corners = (
            1j * np.resize(radii, count) * np.exp(2j * np.pi * (np.arange(count) + turn) / count)
        )
    return np.column_stack([corners.real, corners.imag])


def shaded(shades: Floats, theme: Theme) -> Floats:
    """Red, green and blue along a new last axis, from the paper at 0 to the ink at 1."""
    return to_rgb(theme.paper) + shades[..., None] * (to_rgb(theme.ink) - to_rgb(theme.paper))
