"""The standard Gaussian prior, where everything has a closed form."""

from sympy import Max, S, log, simplify

import rsnum
from verify.engine.claim import Case, Claim, Findings, Listed, at_gamma, at_lam, check, wrong
from verify.engine.compare import CHANNEL, SOLVER, close, identical
from verify.oracle import channel as oracle
from verify.report.records import Evidence
from verify.symbolic import evaluate, gaussian
from verify.symbolic.derivation import Expr
from verify.symbolic.potential import lam
from verify.symbolic.replica import gamma


@check(Evidence.SYMBOLIC, wrong("the complex channel's log(1 + γ)", share=1))
def integrals(case: Case, share: Expr = S.Half) -> Findings:
    """i and the mmse from the Gaussian integrals."""
    derived, steps = gaussian.channel()
    yield from steps
    yield identical("i", derived.scalar_information, share * log(1 + gamma))
    yield identical("mmse", derived.mmse, 1 / (1 + gamma))


@check(Evidence.SYMBOLIC, wrong("1 − 1/λ², as for √λ in place of λ", power=2))
def maximiser(case: Case, power: int = 1) -> Findings:
    """q* by comparing the stationary points of the derived potential."""
    best, steps = gaussian.maximiser()
    yield from steps
    for regime, overlap in best.items():
        derived = overlap.subs(lam, regime)
        yield identical("q*", derived, Max(0, simplify(1 - regime**-power)))
        stated = 2 / regime - 1 / regime**2 if regime == gaussian.ABOVE else 1
        yield identical("the MMSE", 1 - derived**2, stated)


@check(
    Evidence.NUMERIC,
    wrong("√γ in place of γ", power=0.5),
    Listed(at_gamma("gaussian", 3, 1e-10, 1e4)),
)
def closed_forms(case: Case, power: float = 1) -> Findings:
    """The derived ψ, i and mmse against the oracle, and rsnum against both."""
    expected = oracle.values(case.prior, case.gamma, case.digits + 2)
    found = rsnum.channel(case.prior, case.gamma)
    for name, formula in gaussian.channel().result._asdict().items():
        derived = evaluate.value(formula, {gamma: case.gamma**power})
        yield close(name, derived, getattr(expected, name), case.tolerance)
        yield close(f"rsnum's {name}", getattr(found, name), derived, CHANNEL)


@check(
    Evidence.NUMERIC,
    wrong("the vector error 1 − q* taken for the MMSE", power=1),
    Listed(at_lam("gaussian", 2, 0.5, 1, 1 + 2**-30, 1e6)),
)
def solver(case: Case, power: int = 2) -> Findings:
    """The derived q* is a fixed point for the oracle, and rsnum finds it."""
    regime = gaussian.ABOVE if case.lam > 1 else gaussian.BELOW
    derived = evaluate.value(gaussian.maximiser().result[regime], {lam: case.lam})
    returned = oracle.values(case.prior, case.lam * derived, case.digits + 2).overlap
    yield close("G(λq*)", returned, derived, case.tolerance)
    found = rsnum.solve(case.prior, case.lam)
    yield close("rsnum's q*", found.q_star, derived, SOLVER)
    yield close("rsnum's MMSE", found.matrix_mmse, 1 - derived**power, SOLVER)
    yield close("rsnum's PCA error", found.mse_pca, 1 - derived**power, SOLVER)


GAUSSIAN_PRIOR = Claim(
    id="gaussian-prior",
    title="The Gaussian prior in closed form",
    source="Lelarge–Miolane, (12)",
    statement=(
        r"i = \frac{1}{2}\log(1 + \gamma), \quad \mathrm{mmse} = \frac{1}{1 + \gamma}",
        r"q^* = \max\left(0, 1 - \frac{1}{\lambda}\right)",
        r"1 - (q^*)^2 = \frac{2}{\lambda} - \frac{1}{\lambda^2} \quad (\lambda > 1)",
    ),
    hypotheses="X ~ N(0, 1).",
    checks=(integrals, maximiser, closed_forms, solver),
    applies=lambda prior: prior.is_mixture and [*prior.means, *prior.variances] == [0, 1],
)
