"""The potential itself, and the error without data."""

from collections.abc import Callable

from mpmath import mp

import rsnum
from verify.claims.cases import GENERIC_CHANNELS, LOPSIDED
from verify.engine.claim import Case, Claim, Findings, Generated, at_lam, check, wrong
from verify.engine.compare import CHANNEL, SOLVER, at_most, close, identical
from verify.oracle import channel as oracle
from verify.oracle.dense import Dense
from verify.oracle.law import summary
from verify.report.records import Evidence
from verify.symbolic import evaluate, potential
from verify.symbolic.channel import prior_moment
from verify.symbolic.derivation import Expr
from verify.symbolic.potential import information, lam, q


@check(Evidence.SYMBOLIC, wrong("q in place of q/2", divisor=1))
def rewritten(case: Case, divisor: int = 2) -> Findings:
    """Substitute the derived relation between ψ and i."""
    derived = potential.information_form()
    yield from derived.steps
    stated = lam * q / 2 * (prior_moment(2) - q / divisor) - information(lam * q)
    yield identical("𝓕", derived.result, stated)


@check(Evidence.NUMERIC, wrong("the sign of i flipped", sign=-1), GENERIC_CHANNELS)
def both_forms(case: Case, sign: int = 1) -> Findings:
    """The derived form with the oracle's i, and rsnum's potential, against ψ(λq) − λq²/4."""
    # For a weak signal or a rare component, the two terms of that form nearly cancel.
    rough = oracle.values(case.prior, case.gamma, 6)
    lost = mp.log10(1 + rough.scalar_information / (rough.free_energy or 1))
    digits = case.digits + 2 + int(lost)
    with mp.workdps(digits + 40):
        at = oracle.values(case.prior, case.gamma, digits)
        overlap = (at.overlap or 1) / 2
        strength = case.gamma / overlap
        expected = at.free_energy - strength * overlap**2 / 4
        known = {
            information(lam * q): sign * at.scalar_information,
            prior_moment(2): summary(case.prior).second_moment,
            lam: strength,
            q: overlap,
        }
        found = evaluate.value(potential.information_form().result, known)
    yield close("𝓕", found, expected, case.tolerance)
    found = rsnum.potential(case.prior, float(strength), float(overlap))
    yield close("rsnum's 𝓕", found, expected, CHANNEL)


@check(
    Evidence.PROPERTY,
    wrong("λq²/2 in place of λq²/4", at_lam(LOPSIDED, 1), extra=0.25),
    Generated("lam", 40),
)
def potential_values(case: Case, extra: float = 0) -> Findings:
    """rsnum's potential equals the form with an independent i, for q from 0 to 2m₂."""
    dense = Dense(case.prior)
    for share in (0, 0.01, 0.3, 1, 2):
        overlap = share * dense.second_moment
        gamma, found = case.lam * overlap, rsnum.potential(case.prior, case.lam, overlap)
        spent = dense.values(gamma).scalar_information
        expected = gamma / 2 * (dense.second_moment - overlap / 2 - 2 * extra * overlap) - spent
        error = dense.information_error(spent) + 1e-14 * gamma * dense.second_moment
        yield close(f"𝓕 at q = {share}·m₂", found, expected, SOLVER, error)


INFORMATION_FORM = Claim(
    id="potential-information-form",
    title="The potential in terms of the information",
    source="Lelarge–Miolane, (7)",
    statement=(
        r"\mathcal{F}(\lambda, q) = \frac{\lambda q}{2}\left(m_2 - \frac{q}{2}\right)"
        r" - i(\lambda q)",
    ),
    hypotheses="m₂ < ∞, λ ≥ 0 and q ≥ 0.",
    checks=(rewritten, both_forms, potential_values),
)


@check(Evidence.SYMBOLIC, wrong("m₁ in place of m₁²", power=1))
def best_constant(case: Case, power: int = 2) -> Findings:
    """Minimise the squared error over constant guesses."""
    (guess, error), steps = potential.dummy_error()
    yield from steps
    yield identical("the best guess", guess, prior_moment(1) ** power)
    yield identical("DMSE", error, prior_moment(2) ** 2 - prior_moment(1) ** (2 * power))


@check(
    Evidence.PROPERTY,
    wrong("the guess 0, right only for centred priors", at_lam(LOPSIDED, 1), guess=lambda _: 0),
    Generated("lam", 40),
)
def dummy_error(case: Case, guess: Callable[[Expr], Expr] = lambda best: best) -> Findings:
    """rsnum's DMSE is the error of that guess, and no estimator that it reports does worse."""
    exact, found = summary(case.prior), rsnum.solve(case.prior, case.lam)
    with mp.workdps(250):  # a large mean cancels
        theta, best = guess(exact.mean_squared), exact.mean_squared
        expected = (best + exact.variance) ** 2 - 2 * theta * best + theta**2
    yield close("DMSE", found.dmse, expected, CHANNEL)
    yield at_most("the algorithmic error", found.mse_alg, expected)
    yield at_most("the MMSE", found.matrix_mmse, found.mse_alg)
    yield at_most("the MMSE against PCA", found.matrix_mmse, found.mse_pca)


DUMMY_MSE = Claim(
    id="dummy-mse",
    title="The best guess without data",
    source="Lelarge–Miolane, §2.1",
    statement=(
        r"\min_\theta \mathbb{E}(X_1 X_2 - \theta)^2 = m_2^2 - m_1^4, \quad \theta = m_1^2",
    ),
    hypotheses="m₂ < ∞.",
    checks=(best_constant, dummy_error),
)
