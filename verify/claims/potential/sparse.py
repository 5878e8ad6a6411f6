"""The sparse Rademacher prior."""

from functools import cache

from sympy import S, Symbol, sqrt

import rsnum
from verify.claims.cases import itself
from verify.claims.proofs import informative_at_one
from verify.engine.claim import Case, Claim, Findings, Listed, check, priors, wrong
from verify.engine.compare import SOLVER, close, identical, same
from verify.oracle import Real
from verify.oracle import channel as oracle
from verify.oracle.solution import critical_lambda, critical_point
from verify.report.records import Evidence
from verify.symbolic import channel
from verify.symbolic.derivation import step
from verify.symbolic.replica import gamma

_RHO_STAR = 0.085593422991453


@check(Evidence.SYMBOLIC, wrong("a one-sided prior, whose skewness shows", sides=(1,)))
def series_is_blind(case: Case, sides: tuple[int, ...] = (1, -1)) -> Findings:
    """The series cannot see this transition: its γ² term is −1 for every ρ."""
    rho = Symbol("rho", positive=True)
    atoms = {S.Zero: 1 - rho} | {side / sqrt(rho): rho / len(sides) for side in sides}
    series = channel.series_for(channel.finite_moments(atoms))
    yield step("The derived series, with this prior's moments.", "G", series)
    yield identical("the term in γ²", series.coeff(gamma, 2), -1)


@cache
def critical_density() -> Real:
    """Where, at λ = 1, a positive fixed point has potential 0."""

    def equations(snr: Real, rho: Real) -> list[Real]:
        at = oracle.values(rsnum.prior("sparse_rademacher", rho=rho), snr, 18)
        return [at.overlap / snr - 1, 4 * at.free_energy / snr**2 - 1]

    return critical_point(equations, 0.3, 0.085)


@check(
    Evidence.NUMERIC, wrong("the onset of a jump, 0.0964, taken for ρ*", stated=0.0964), Listed()
)
def critical_value(case: Case, stated: float = _RHO_STAR) -> Findings:
    """The oracle's ρ*; rsnum finds it, with λ_c < 1 at 1e-9 below and λ_c = 1 at 1e-9 above."""
    critical = critical_density()
    yield close("ρ*", stated, critical, 1e-13)
    yield same("ρ* as the paper rounds it", round(float(critical), 2), 0.09)
    crossings = rsnum.critical_values("sparse_rademacher(t)", 0.01, 1).below_stability
    yield same("the number of critical values", len(crossings), 1)
    yield from (close("rsnum's ρ*", each, critical, SOLVER) for each in crossings)
    for factor in (1 - 1e-9, 1 + 1e-9):
        found = rsnum.thresholds(rsnum.prior("sparse_rademacher", rho=factor * critical))
        yield same(f"λ_c < 1 at {factor}·ρ*", found.lambda_c != 1, factor < 1)


@check(
    Evidence.NUMERIC,
    wrong("0.09 taken as exact", priors("sparse_rademacher(0.088)"), stated=0.09),
    Listed(
        priors(*(f"sparse_rademacher({rho})" for rho in (0.001, 0.05, 0.085, 0.088, 0.3, 1))),
        near=itself,
    ),
)
def either_side(case: Case, stated: float = _RHO_STAR) -> Findings:
    """The oracle's λ_c is below 1 just when ρ < ρ*; rsnum's λ_c against it."""
    critical = critical_lambda(case.prior)
    yield same("λ_c < 1", critical < 1, case.prior.params["rho"] < stated)
    yield close("rsnum's λ_c", rsnum.thresholds(case.prior).lambda_c, critical, SOLVER)


@check(
    Evidence.CERTIFIED,
    wrong("0.09 taken as exact", stated=0.09),
    Listed(
        priors(*(f"sparse_rademacher({rho})" for rho in (0.085593422992, 0.085593422991))),
        full=priors(*(f"sparse_rademacher({rho})" for rho in (0.001, 0.05, 0.09, 0.5))),
        near=itself,
    ),
    applies=lambda prior: abs(prior.params["rho"] - _RHO_STAR) > 1e-14,
)
def proved_sides(case: Case, stated: float = _RHO_STAR) -> Findings:
    """λ_c < 1 just when ρ < ρ*, at values of ρ that are 1e-12 apart."""
    yield same("λ_c < 1", informative_at_one(case.prior), case.prior.params["rho"] < stated)


RHO_STAR = Claim(
    id="rho-star",
    title="The critical sparsity",
    source="Lelarge–Miolane, §2.3",
    statement=(r"\lambda_c < 1 \iff \rho < \rho^* = 0.0855934\ldots",),
    hypotheses="X = ±1/√ρ with probability ρ, else 0. The paper gives ρ* ≈ 0.09.",
    checks=(series_is_blind, critical_value, either_side, proved_sides),
    applies=lambda prior: prior.name == "sparse_rademacher",
)
