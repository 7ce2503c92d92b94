"""The datasets that come with the program."""

from dataclasses import dataclass, replace
from importlib import resources

from bdr_workbench.datasets.importing import Imported, import_text
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import listed, quoted


@dataclass(frozen=True)
class Example:
    key: str  # its file is data/<key>.csv
    title: str
    description: str


EXAMPLES = (
    Example("iris", "Iris", "150 flowers of 3 species, with 4 measurements each"),
    Example("wine", "Wine", "178 wines from 3 cultivars, with 13 chemical measurements each"),
    Example(
        "breast-cancer",
        "Breast cancer",
        "569 tumours, benign or malignant, with 30 measurements of their cell nuclei",
    ),
    Example("digits", "Digits", "1,797 handwritten digits as images of 8 × 8 pixels"),
    Example(
        "penguins",
        "Penguins",
        "344 penguins of 3 species, with numeric and categorical features and missing values",
    ),
)


def load_example(key: str) -> Imported:
    titles = {example.key: example.title for example in EXAMPLES}
    if key not in titles:
        raise InputError(f"There is no example {quoted(key)}. Choose one of {listed(titles)}.")
    text = (resources.files("bdr_workbench.data") / f"{key}.csv").read_text(encoding="utf-8")
    # Their layout is known, so nothing was assumed and there is nothing to choose.
    return replace(import_text(text, name=titles[key]), assumptions=(), choices=())
