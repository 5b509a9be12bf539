"""Ways to question a fitted model, one file a method, in NumPy alone."""

from modeldir.explain.accumulated import accumulated_effects
from modeldir.explain.counterfactual import nearest_flips
from modeldir.explain.dependence import individual_curves
from modeldir.explain.interaction import interaction_strength
from modeldir.explain.permutation import (
    all_pairs_importance,
    linear_importance,
    permutation_importance,
    ranks,
)
from modeldir.explain.shapley import shapley_values
from modeldir.explain.surrogate import fit_surrogates

__all__ = [
    "accumulated_effects",
    "all_pairs_importance",
    "fit_surrogates",
    "individual_curves",
    "interaction_strength",
    "linear_importance",
    "nearest_flips",
    "permutation_importance",
    "ranks",
    "shapley_values",
]
