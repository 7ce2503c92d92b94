"""The registry of density families. The first one that suits a sample is its default."""

from bdr_workbench.errors import InputError
from bdr_workbench.theory.density import Family, Sample
from bdr_workbench.theory.families.gaussian import GAUSSIAN_FAMILIES

FAMILIES = {family.name: family for family in GAUSSIAN_FAMILIES}


def family_for(name: str | None, sample: Sample) -> Family:
    if name is None:
        return next(family for family in FAMILIES.values() if not family.objection(sample))
    if name not in FAMILIES:
        raise InputError(f"There is no model “{name}”. Choose from {', '.join(FAMILIES)}.")
    if objection := FAMILIES[name].objection(sample):
        raise InputError(f"“{FAMILIES[name].title}” cannot be used here. {objection}")
    return FAMILIES[name]
