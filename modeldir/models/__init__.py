"""The models that the lessons fit, in NumPy alone."""

from modeldir.models.logistic import Logistic, fit_by_steps, fit_to_convergence
from modeldir.models.metrics import accuracy, log_loss, mcnemar
from modeldir.models.rules import RuleList, fit_rule_lists
from modeldir.models.tree import Tree, fit_tree
from modeldir.models.wide import Quadratic, fit_wide

__all__ = [
    "Logistic",
    "Quadratic",
    "RuleList",
    "Tree",
    "accuracy",
    "fit_by_steps",
    "fit_rule_lists",
    "fit_to_convergence",
    "fit_tree",
    "fit_wide",
    "log_loss",
    "mcnemar",
]
