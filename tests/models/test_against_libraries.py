import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss as their_log_loss
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from modeldir.models import fit_to_convergence, fit_tree, fit_wide, log_loss, mcnemar
from modeldir.study import load_study


def table(seed, rows=500):
    rng = np.random.default_rng(seed)
    x = rng.normal(3, 2, (rows, 4))
    return x, rng.logistic(size=rows) < x[:, 0] - x[:, 1] + 0.2 * x[:, 2] * x[:, 3] - 2


def test_unpenalised_fit():
    x, y = table(0)
    theirs = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(x, y)
    ours = fit_to_convergence(x, y, penalty=0)
    assert ours.slopes == pytest.approx(theirs.coef_[0], abs=1e-6)
    assert log_loss(ours.probability(x), y) == pytest.approx(
        their_log_loss(y, theirs.predict_proba(x)), abs=1e-9
    )


def test_wide_model():
    x, y = table(1)
    expanded = StandardScaler().fit_transform(PolynomialFeatures(2, include_bias=False).fit_transform(x))
    theirs = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(expanded, y)
    ours = fit_wide(x, y, range(4), fit_to_convergence)
    assert ours.logit(x) == pytest.approx(theirs.decision_function(expanded), abs=1e-6)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("depth", [1, 2, 3])
def test_tree(seed, depth):
    x, y = table(seed, 2000)
    x, fresh = x.round(2), table(seed + 10)[0]
    theirs = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(x, y)
    ours = fit_tree(x, y, 5).cut(depth)
    assert ours.leaves == theirs.get_n_leaves()
    assert (ours.decide(fresh) == theirs.predict(fresh)).all()


def test_the_courses_tree():
    study = load_study()
    theirs = DecisionTreeClassifier(max_depth=2, random_state=0).fit(study.train.x, study.train.y)
    assert (
        fit_tree(study.train.x, study.train.y, 2).decide(study.test.x) == theirs.predict(study.test.x)
    ).all()


@pytest.mark.parametrize(("first", "second"), [(10, 6), (5, 0), (0, 1), (7, 7), (4100, 3900), (3, 900)])
def test_mcnemar(first, second):
    right = np.r_[np.ones(first + 9, bool), np.zeros(second, bool)]
    other = np.r_[np.ones(9, bool), np.zeros(first, bool), np.ones(second, bool)]
    found = mcnemar(right, other, np.ones(len(right), bool))
    assert found == (first, second, pytest.approx(binomtest(first, first + second).pvalue, rel=1e-8))
    assert mcnemar(right, right, other) == (0, 0, 1)
