"""Giving a class another name, everywhere that a project names it."""

from dataclasses import replace

from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.marks import renamed
from bdr_workbench.model.project import ClassChoice, Project
from bdr_workbench.model.view import View
from bdr_workbench.phrases import quoted


def with_class_renamed(analysis: Analysis, old: str, new: str) -> Project:
    project, whole = analysis.project, analysis.data.whole
    if new == old:
        return project
    if not new:
        raise InputError("A class needs a name. Type one.")
    if new in analysis.whole_loss.actions + whole.unseen_classes:
        raise InputError(f"{quoted(new)} is already a class or an action. Choose another name.")

    def name(each: str) -> str:
        return new if each == old else each

    names = dict(project.classes.names)
    if problem := project.problem:
        problem = replace(problem, classes=renamed(problem.classes, old, new))
        table = project.source.table
        label = replace(table.column(problem.label), levels=problem.classes)
        table = replace(table, columns=(*table.columns[:-1], label))
        project = replace(project, problem=problem, source=replace(project.source, table=table))
    else:
        names[next((spelling for spelling in names if names[spelling] == old), old)] = new
    choice, priors, loss = project.classes, project.priors, project.loss
    validation = project.validation
    return replace(
        project,
        classes=ClassChoice(
            renamed(choice.order, old, new), frozenset(map(name, choice.off)), tuple(names.items())
        ),
        priors=replace(
            priors,
            weights=tuple((name(each), weight) for each, weight in priors.weights),
            typed=renamed(priors.typed, old, new),
        ),
        loss=loss and replace(loss, classes=renamed(loss.classes, old, new)),
        by_hand=tuple(replace(e, owner=new) if e.owner == old else e for e in project.by_hand),
        colours=tuple((name(each), colour) for each, colour in project.colours),
        view=_renamed_in(project.view, old, new),
        validation=replace(validation, positive=validation.positive and name(validation.positive)),
    )


def _renamed_in(view: View, old: str, new: str) -> View:
    ghost, own, sweep = view.ghost, view.own_rule, view.sweep
    if ghost:
        classes, actions = renamed(ghost.classes, old, new), renamed(ghost.actions, old, new)
        ghost = replace(ghost, classes=classes, actions=actions)
    if sweep:
        truth, action = (new if each == old else each for each in (sweep.truth, sweep.action))
        sweep = replace(sweep, truth=truth or new, action=action)
    own = own and replace(own, actions=renamed(own.actions, old, new))
    return replace(view, ghost=ghost, own_rule=own, sweep=sweep)
