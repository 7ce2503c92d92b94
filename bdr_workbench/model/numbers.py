"""Numbers as people type and read them."""

import math
import re

from bdr_workbench.datasets.dataset import PLAIN_NUMBER
from bdr_workbench.errors import InputError

_INFINITY = re.compile(r"\+?(?:inf|infinity|∞)", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def parse_number(text: str) -> float:
    """A decimal with a point or a comma, a fraction such as 1/3, a percentage, or inf."""
    typed = text.strip().replace("−", "-")
    if _INFINITY.fullmatch(typed):
        return math.inf
    if _THOUSANDS.fullmatch(typed):
        raise InputError(
            f"“{typed}” could be {typed.replace(',', '')} or {typed.replace(',', '.')}. "
            "Type the one you mean."
        )
    parts = [part.strip() for part in re.sub("%$", "/100", typed).replace(",", ".").split("/")]
    if len(parts) <= 2 and all(PLAIN_NUMBER.fullmatch(part) for part in parts):
        top, bottom = float(parts[0]), float(parts[1]) if parts[1:] else 1.0
        if bottom and math.isfinite(top / bottom):
            return top / bottom
    shown = f"“{typed[:40]}”" if typed else "An empty entry"
    raise InputError(f"{shown} is not a number. Type one such as 5, 0.25 or 1/3.")


def exact_number(value: float) -> str:
    """The shortest text that parses back to the value."""
    return repr(float(value)).removesuffix(".0")


def short_number(value: float, digits: int = 3) -> str:
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if 10**digits - 0.5 <= abs(value) < 1e7:
        return f"{value:.0f}".replace("-", "−")
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    if -0.001 < value < 0.001 and value:
        mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
        mantissa = f"{float(mantissa):g}"
    return (mantissa + (f"e{int(exponent)}" if exponent else "")).replace("-", "−")


def number_from_log(log_value: float, digits: int = 3) -> str:
    """exp(log_value), also where that is beyond floating point."""
    if abs(log_value) < 700 or not math.isfinite(log_value):
        return short_number(math.exp(log_value), digits)
    exponent, fraction = divmod(log_value / math.log(10), 1)
    if float(f"{10**fraction:.2g}") == 10:
        exponent, fraction = exponent + 1, 0
    return f"{10**fraction:.2g}e{exponent:.0f}".replace("-", "−")


def digits_to_tell_apart(value: float, step: float) -> int:
    """The significant digits that keep a value distinct from one a step away."""
    ratio = abs(value) / step if value and step else 1.0
    return min(max(math.ceil(math.log10(ratio) + 1e-9) + 1, 3), 17)
