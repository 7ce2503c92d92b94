"""How exported figures look."""

from dataclasses import dataclass, replace
from typing import Literal

from bdr_workbench.errors import InputError

CM_PER_INCH = 2.54
LOOKS = {"light": "Light", "dark": "Dark", "grey": "Greyscale, hatched"}
# Each number's name, unit and limits.
MEASURES = {
    "width": ("Width", "cm", 5, 120),
    "height": ("Height", "cm", 4, 120),
    "dpi": ("Resolution", "dpi", 50, 1200),
    "font_size": ("Text size", "pt", 5, 36),
}
PRESETS = {
    "column": ("Paper column", {"width": 8.5, "height": 8.5, "dpi": 600, "font_size": 7.5}),
    "page": ("Page", {"width": 16.5, "height": 12.5, "dpi": 300, "font_size": 9}),
    "slide": ("Slide", {"width": 25.4, "height": 14.3, "dpi": 192, "font_size": 14}),
}


@dataclass(frozen=True)
class FigureStyle:
    width: float = 16.5
    height: float = 12.5
    dpi: int = 300
    font_size: float = 9.0
    look: Literal["light", "dark", "grey"] = "light"
    caption: bool = True
    titles: tuple[tuple[str, str], ...] = ()  # by the figure's name

    def __post_init__(self) -> None:
        for field, (name, unit, least, most) in MEASURES.items():
            if not least <= getattr(self, field) <= most:
                raise InputError(f"{name} must be from {least} to {most} {unit}.")
        if self.look not in LOOKS:
            raise InputError(f"A figure's look is one of {', '.join(LOOKS)}.")

    @property
    def preset(self) -> str | None:
        return next((name for name in PRESETS if self.changed("", preset=name) == self), None)

    def title(self, figure: str) -> str:
        return dict(self.titles).get(figure, "")

    def changed(
        self, figure: str, preset: str | None = None, title: str | None = None, **fields: object
    ) -> "FigureStyle":
        """With a preset's sizes, which the fields overrule, and a title for this figure alone."""
        if preset is not None:
            if preset not in PRESETS:
                raise InputError(f"A figure's preset is one of {', '.join(PRESETS)}.")
            fields = {**PRESETS[preset][1], **fields}
        if title is not None:
            titles = {**dict(self.titles), figure: title}
            fields["titles"] = tuple(sorted(pair for pair in titles.items() if pair[1]))
        return replace(self, **fields)  # type: ignore[arg-type]
