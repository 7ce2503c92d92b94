"""Data files in, a Dataset out: files → variables → Table and Roles → Dataset."""

from bdr_workbench.datasets.build import build_dataset
from bdr_workbench.datasets.dataset import Dataset, Feature, Rows
from bdr_workbench.datasets.examples import EXAMPLES, Example, load_example
from bdr_workbench.datasets.identifiers import reason_to_set_aside
from bdr_workbench.datasets.importing import (
    Imported,
    ImportFailed,
    import_files,
    import_text,
    load_dataset,
)
from bdr_workbench.datasets.label_guess import label_candidates
from bdr_workbench.datasets.layout import Choice, Layout, Option, Preview
from bdr_workbench.datasets.new_rows import NewRows, read_new_rows
from bdr_workbench.datasets.roles import Roles, choose_roles
from bdr_workbench.datasets.table import Column, Table
from bdr_workbench.datasets.text import read_text

__all__ = [
    "EXAMPLES",
    "Choice",
    "Column",
    "Dataset",
    "Example",
    "Feature",
    "ImportFailed",
    "Imported",
    "Layout",
    "NewRows",
    "Option",
    "Preview",
    "Roles",
    "Rows",
    "Table",
    "build_dataset",
    "choose_roles",
    "import_files",
    "import_text",
    "label_candidates",
    "load_dataset",
    "load_example",
    "read_new_rows",
    "read_text",
    "reason_to_set_aside",
]
