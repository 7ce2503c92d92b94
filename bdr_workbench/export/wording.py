"""A rule's model, priors and loss in a few words."""

from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.numbers import short_number
from bdr_workbench.phrases import shortened
from bdr_workbench.scenes.belief import is_bare
from bdr_workbench.scenes.captions import model_title, sentences
from bdr_workbench.theory.loss import LossMatrix
from bdr_workbench.theory.settings import OPTIONS, Settings

_MOST_SPELLED = 6  # classes whose priors and losses a caption lists in full


def chosen_settings(analysis: Analysis) -> dict[str, object]:
    """The settings that are not left to the data and that the model reads."""
    fitted = analysis.fitted
    has_tables = any(feature.categories is not None for feature in analysis.dataset.features)
    read = (
        () if analysis.project.problem else (*fitted.family.settings, *["smoothing"] * has_tables)
    )
    values = {name: getattr(fitted.settings, name) for name in OPTIONS if name in read}
    return {name: value for name, value in values.items() if value != getattr(Settings(), name)}


def model_words(analysis: Analysis) -> str:
    parts = [
        f"{OPTIONS[name].title.lower()} {dict(OPTIONS[name].choices).get(value, value)}"
        for name, value in chosen_settings(analysis).items()
    ]
    if is_bare(analysis):
        return "a given posterior"
    return "; ".join([model_title(analysis), *parts])


def priors_title(analysis: Analysis) -> str:
    return "Posterior" if is_bare(analysis) else "Priors"


def priors_words(analysis: Analysis) -> str:
    priors = analysis.priors
    if priors.max() - priors.min() < 1e-12:
        return "equal"
    if len(priors) > _MOST_SPELLED:
        return f"from {short_number(priors.min())} to {short_number(priors.max())}"
    names = (shortened(name, 24) for name in analysis.classes)
    return ", ".join(map("{} {}".format, names, map(short_number, priors)))


def loss_words(loss: LossMatrix) -> str:
    """As 0/1 with its exceptions, for as long as that is short."""
    names, count = [shortened(name, 24) for name in loss.actions], len(loss.classes)
    exceptions = []
    for action, costs in enumerate(loss.values.T.tolist()):
        if action >= count and len(set(costs)) == 1:
            exceptions.append(f"{short_number(costs[0])} for {names[action]}")
        else:
            exceptions += [
                f"{short_number(cost)} for deciding {names[action]} when {names[truth]} is true"
                for truth, cost in enumerate(costs)
                if action >= count or cost != (truth != action)
            ]
    if len(exceptions) <= 3:
        return "0/1" + (", but " + ", ".join(exceptions) if exceptions else "")
    if count > _MOST_SPELLED:
        zero_one = LossMatrix.zero_one(loss.classes).values
        kind = "0/1 with extra actions" if (loss.values[:, :count] == zero_one).all() else "a table"
        return (
            f"{kind}, from {short_number(loss.values.min())} to {short_number(loss.values.max())}"
        )
    rows = "; ".join(" ".join(map(short_number, row)) for row in loss.cells)
    return f"[{rows}], with a row per true class and columns {', '.join(names)}"


def full_caption(analysis: Analysis, swept: bool, caption: str) -> str:
    """A scene's own caption, with what a reader needs who cannot see the window."""
    model, when = model_words(analysis), " before the sweep" * swept
    return sentences(
        caption,
        "" if model in caption or is_bare(analysis) else f"Model: {model}.",
        f"{priors_title(analysis)}{when}: {priors_words(analysis)}.",
        f"Loss{when}: {loss_words(analysis.loss)}.",
    )
