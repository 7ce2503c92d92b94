"""Numbers and dates as people write them."""

import re
from collections.abc import Iterable

from bdr_workbench.datasets.dataset import PLAIN_NUMBER

_SPACERS = " \u00a0\u202f\u2009'’"


def _pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    # Groups of two before the last three are the Indian way: 12,34,567.
    grouped = (
        rf"[1-9]\d{{0,2}}(?:[{grouping}{_SPACERS}]\d{{3}})+|[1-9]\d?(?:[{grouping}]\d\d)+,\d{{3}}"
    )
    if decimal == ",":
        grouped = grouped.split("|")[0]
    digits = rf"(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    # Fortran writes the exponent with a D; without a sign, 3D2 would more likely be a code.
    return re.compile(rf"[-+]?(?:{digits})(?:[eE][-+]?\d+|[dD][-+]\d+)?", re.ASCII)


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PLAIN = {
    ".": str.maketrans("dD", "ee", "," + _SPACERS),
    ",": str.maketrans(",dD", ".ee", "." + _SPACERS),
}
_INFINITY = re.compile(r"[-+]?inf(?:inity)?", re.IGNORECASE)
_MEASURES = r"[%$€£¥₹]|°[CF]?|[mck]?m|[mk]?g|ml|lbs?|ft|in|ms|min|mph|Hz"
_UNIT = re.compile(rf"(-?)([$€£¥₹]\s?)?([-+−(.,\d][^$€£¥₹%]*?)(\s?(?:{_MEASURES}))?")

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[ap]m)?(?:\s?(?:z|utc|gmt|[-+]\d\d:?\d\d))?"
_DAY = (
    r"\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{1,2}[-/.]\d{1,2}[-/.](?:\d{4}|\d\d)|(?:19|20)\d\d-[01]\d"
    rf"|\d{{1,2}}\.?[- ]{_MONTH}[- ,]+\d{{2,4}}|{_MONTH}[- ](?:\d{{1,2}},? )?\d{{2,4}}"
)
_DATE = re.compile(rf"(?:[a-z]{{3,9}},? )?(?:{_DAY})(?:,?[ T]{_CLOCK})?|{_CLOCK}", re.IGNORECASE)


def read_number(text: str, decimal: str) -> float | None:
    """The number that a cell spells with this decimal mark, or None."""
    if decimal == "." and PLAIN_NUMBER.fullmatch(text):
        return float(text)
    text = text.replace("−", "-")
    if text.startswith("(") and text.endswith(")"):  # how accountants write a minus
        text = "-" + text[1:-1]
    if _NUMBER[decimal].fullmatch(text):
        return float(text.translate(_TO_PLAIN[decimal]))
    return float(text) if _INFINITY.fullmatch(text) else None


def split_unit(text: str) -> tuple[str, str]:
    """A cell without its currency, percent sign or unit, and a template that puts that back."""
    if match := _UNIT.fullmatch(text):
        sign, before, body, after = match.groups("")
        if before or after:
            return sign + body, before + "{}" + after
    return text, "{}"


def is_number(text: str) -> bool:
    if PLAIN_NUMBER.fullmatch(text):
        return True
    bare = split_unit(text)[0]
    return any(read_number(bare, decimal) is not None for decimal in ".,")


def is_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None


def evident_decimal(texts: Iterable[str]) -> str | None:
    """The decimal mark that most cells call for; None when all, like 1,234, could have either."""
    lead_of_point = 0
    for text in texts:
        if "." in text or "," in text:
            bare = split_unit(text)[0]
            lead_of_point += read_number(bare, ",") is None
            lead_of_point -= read_number(bare, ".") is None
    return None if lead_of_point == 0 else "." if lead_of_point > 0 else ","
