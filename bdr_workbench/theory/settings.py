"""How densities are estimated. The window and the command line build their controls from this."""

from collections.abc import Hashable
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from bdr_workbench.errors import InputError


@dataclass(frozen=True)
class Option:
    """What a setting may be. A number may also be None, which leaves it to the data."""

    title: str
    description: str
    kind: type  # bool, int, float or str
    limits: tuple[float, float] = (0, 1)
    step: float = 1
    choices: tuple[tuple[Any, str], ...] = ()  # for bool and str: each value with its title

    def check(self, value: object) -> None:
        low, high = self.limits
        if self.choices:
            if not isinstance(value, Hashable) or value not in dict(self.choices):
                allowed = ", ".join(str(choice) for choice, _ in self.choices)
                raise InputError(f"{self.title} must be one of {allowed}, not {value}.")
        elif value is not None and not (
            isinstance(value, Integral if self.kind is int else Real)
            and low <= float(value) <= high
        ):
            number = "a whole number" if self.kind is int else "a number"
            raise InputError(
                f"{self.title} must be {number} from {low:g} to {high:g}, not {value}."
            )


def _setting(default: object, option: Option) -> Any:
    return field(default=default, metadata={"option": option})


@dataclass(frozen=True)
class Settings:
    model: str | None = None  # None for the first family that suits the data
    unbiased: bool = _setting(
        False,
        Option(
            "Estimate",
            "Maximum likelihood divides by n; unbiased divides by n − 1, as R and MATLAB do.",
            bool,
            choices=((False, "Maximum likelihood"), (True, "Unbiased (n − 1)")),
        ),
    )
    shrinkage: float | None = _setting(
        None,
        Option(
            "Shrinkage",
            "How far each covariance moves towards the overall variances. Automatic shrinks only "
            "a singular one.",
            float,
            step=0.05,
        ),
    )
    smoothing: float | None = _setting(
        None,
        Option(
            "Smoothing",
            "A count added to every category, bin or total. Automatic adds 1 to an independent "
            "table with an empty cell, and a trace to a histogram.",
            float,
            limits=(0, 1e6),
            step=0.5,
        ),
    )
    bins: int | None = _setting(
        None,
        Option(
            "Bins",
            "Equal bins along each feature. Automatic follows the spread within the classes.",
            int,
            limits=(1, 1000),
        ),
    )
    bandwidth: float | None = _setting(
        None,
        Option(
            "Bandwidth",
            "The kernel's width, in standard deviations of each feature within the class. "
            "Automatic is Scott's rule.",
            float,
            limits=(0.001, 100),
            step=0.05,
        ),
    )
    components: int | None = _setting(
        None,
        Option(
            "Components",
            "Gaussians in each class's mixture. Automatic adds them while BIC improves.",
            int,
            limits=(1, 50),
        ),
    )
    k: int | None = _setting(
        None,
        Option(
            "Neighbours k",
            "How many of the closest training rows count. Automatic chooses by cross-validation.",
            int,
            limits=(1, 1000),
        ),
    )
    metric: str = _setting(
        "euclidean",
        Option(
            "Metric",
            "How closeness is measured. Only standardised and Mahalanobis ignore units.",
            str,
            choices=(
                ("euclidean", "Euclidean"),
                ("standardized", "Standardised Euclidean"),
                ("manhattan", "Manhattan"),
                ("chebyshev", "Chebyshev"),
                ("cosine", "Cosine"),
                ("mahalanobis", "Mahalanobis"),
            ),
        ),
    )

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            option.check(getattr(self, name))


OPTIONS: dict[str, Option] = {
    each.name: each.metadata["option"] for each in fields(Settings) if each.metadata
}
