"""The registry of density families."""

from bdr_workbench.errors import InputError
from bdr_workbench.theory.density import Family, Sample
from bdr_workbench.theory.families.categorical import CATEGORICAL
from bdr_workbench.theory.families.exponential import EXPONENTIAL
from bdr_workbench.theory.families.gaussian import GAUSSIAN_FAMILIES
from bdr_workbench.theory.families.histogram import HISTOGRAM
from bdr_workbench.theory.families.joint_table import JOINT_TABLE
from bdr_workbench.theory.families.kernel import KERNEL
from bdr_workbench.theory.families.mixture import MIXTURE
from bdr_workbench.theory.families.nearest_neighbor import NEAREST_NEIGHBOR
from bdr_workbench.theory.families.poisson import POISSON

FAMILIES = {
    family.name: family
    for family in (
        *GAUSSIAN_FAMILIES,
        EXPONENTIAL,
        POISSON,
        CATEGORICAL,
        JOINT_TABLE,
        HISTOGRAM,
        KERNEL,
        MIXTURE,
        NEAREST_NEIGHBOR,
    )
}


def family_for(name: str | None, sample: Sample) -> Family:
    """The named family. By default, tables for categories alone, else the first that suits."""
    if name is None:
        if not sample.is_numeric.any():
            return CATEGORICAL
        return next(family for family in FAMILIES.values() if not family.objection(sample))
    if not isinstance(name, str) or name not in FAMILIES:
        raise InputError(f"There is no model “{name}”. Choose from {', '.join(FAMILIES)}.")
    if objection := FAMILIES[name].objection(sample):
        raise InputError(f"“{FAMILIES[name].title}” cannot be used here. {objection}")
    return FAMILIES[name]
