"""A rule's parameters as JSON, as a MAT file or as LaTeX tables."""

import io
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.export.files import file_format, write_file
from bdr_workbench.export.wording import chosen_settings, model_words, priors_title
from bdr_workbench.formulas.card import number
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.progress import Progress, unwatched
from bdr_workbench.theory.density import ParameterTable

FORMATS = {"json": "JSON", "mat": "MATLAB and Octave", "tex": "LaTeX tables"}
_MOST_PRINTED, _COLUMNS_TO_A_PAGE = 40, 7

_LATEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # which would be an option of the row before
    **{sign: f"${sign}$" for sign in "<>|"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "μ": r"$\mu$", "Σ": r"$\Sigma$", "σ": r"$\sigma$", "λ": r"$\lambda$", "π": r"$\pi$",
    "²": "$^2$", "−": "$-$", "≤": r"$\le$", "≥": r"$\ge$", "→": r"$\to$", "\n": " ", "\r": " ",
}  # fmt: skip


def save_parameters(analysis: Analysis, path: Path, progress: Progress = unwatched) -> None:
    write = {"json": _json, "mat": _mat, "tex": _latex}[file_format(path, "Parameters", FORMATS)]
    write_file(path, write(analysis), progress=progress)


def class_tables(analysis: Analysis) -> dict[str, list[ParameterTable]]:
    density = analysis.fitted.density
    return {name: density.parameters(index) for index, name in enumerate(analysis.classes)}


def rule_tables(analysis: Analysis) -> list[ParameterTable]:
    loss = analysis.loss
    return [
        ParameterTable(
            priors_title(analysis), analysis.classes, ["probability"], analysis.priors[:, None]
        ),
        ParameterTable("Loss (a row per true class)", loss.classes, loss.actions, loss.values),
    ]


def printed_parts(table: ParameterTable) -> list[ParameterTable]:
    """The table in parts that fit a page; none if nobody would read them all."""
    height, width = table.values.shape
    if width > _MOST_PRINTED or height > 5 * _MOST_PRINTED or height * width > _MOST_PRINTED**2:
        return []
    return [
        replace(
            table,
            title=table.title + ", continued" * bool(rows[0] or columns[0]),
            rows=[table.rows[place] for place in rows],
            columns=[table.columns[place] for place in columns],
            values=table.values[np.ix_(rows, columns)],
        )
        for columns in np.array_split(np.arange(width), -(-width // _COLUMNS_TO_A_PAGE))
        for rows in np.array_split(np.arange(height), -(-height // _MOST_PRINTED))
    ]


def _json(analysis: Analysis) -> bytes:
    def entry(table: ParameterTable) -> dict[str, Any]:
        names = {"rows": list(table.rows), "columns": list(table.columns)}
        return {"title": table.title, **names, "values": _listed(table.values)}

    document = {
        "model": analysis.fitted.family.name,
        "settings": chosen_settings(analysis),
        "set_by_hand": [
            {"parameter": edit.parameter, "class": edit.owner} for edit in analysis.fitted.by_hand
        ],
        "features": analysis.dataset.feature_names,
        "classes": analysis.classes,
        "actions": analysis.loss.actions,
        "priors": analysis.priors.tolist(),
        "loss": _listed(analysis.loss.values),
        "parameters": {
            name: list(map(entry, tables)) for name, tables in class_tables(analysis).items()
        },
    }
    return msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"


def _listed(values: Floats) -> Any:
    """JSON has no infinity, so that is "inf", as in all our JSON."""
    cells, infinite = values.astype(object), np.isinf(values)
    cells[infinite] = values[infinite].astype(str).tolist()
    return cells.tolist()


def _mat(analysis: Analysis) -> bytes:
    from scipy.io import savemat

    def cells(items: Iterable[object]) -> Any:
        return np.fromiter(items, dtype=object)

    tables = class_tables(analysis).values()
    variables = {
        "model": analysis.fitted.family.name,
        "features": cells(analysis.dataset.feature_names),
        "classes": cells(analysis.classes),
        "actions": cells(analysis.loss.actions),
        "priors": analysis.priors,
        "loss": analysis.loss.values,
        "parameters": cells(
            np.array(
                [(t.title, cells(t.rows), cells(t.columns), t.values) for t in each],
                dtype=[(name, object) for name in ("title", "rows", "columns", "values")],
            )
            for each in tables
        ),
    }
    shapes = [analysis.fitted.density.ellipsoid(index) for index in range(len(tables))]
    if all(shapes):
        means, covariances = zip(*filter(None, shapes), strict=True)
        variables |= {"mu": np.array(means), "Sigma": np.dstack(covariances)}
    content = io.BytesIO()
    savemat(content, variables, do_compression=True)
    return content.getvalue()


def _latex(analysis: Analysis) -> bytes:
    tables = rule_tables(analysis) + [
        replace(table, title=f"{name}: {table.title}")
        for name, tables in class_tables(analysis).items()
        for table in tables
    ]
    parts = [f"% {model_words(analysis)}. For \\input; it needs no packages."]
    for table in tables:
        size = "${} \\times {}$".format(*table.values.shape)
        remark = f"\\noindent {_escaped(table.title)} has {size} entries, too many to print."
        parts += list(map(_tabular, printed_parts(table))) or [remark]
    return ("\n\n".join(parts) + "\n").encode()


def _tabular(table: ParameterTable) -> str:
    lines = [
        " & ".join([_escaped(name), *(f"${number(value)}$" for value in values)]) + r" \\"
        for name, values in zip(table.rows, table.values.tolist(), strict=True)
    ]
    return "\n".join(
        [
            rf"\begin{{center}}{_escaped(table.title)}\\[0.5ex]",
            rf"\begin{{tabular}}{{l{'r' * len(table.columns)}}} \hline",
            " & ".join(["", *map(_escaped, table.columns)]) + r" \\ \hline",
            *lines,
            r"\hline \end{tabular}\end{center}",
        ]
    )


def _escaped(text: str) -> str:
    return re.sub(r"[\x00-\x1f]", " ", text.translate(str.maketrans(_LATEX)))
