"""Every feature as an independent table: naive Bayes for categories, Bernoulli for 0 and 1."""

from bdr_workbench.theory.coding import levels_objection
from bdr_workbench.theory.density import Family
from bdr_workbench.theory.tables import fit_tables
from bdr_workbench.theory.typed import build_tables, tables_template

CATEGORICAL = Family(
    "categorical",
    "Independent tables (naive Bayes)",
    "Each feature has a table of probabilities in each class, whatever the other features are.",
    ("smoothing",),
    fit_tables,
    levels_objection,
    tabular=True,
    discrete=True,
    template=tables_template,
    build=build_tables,
)
