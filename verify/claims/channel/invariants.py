"""What must hold whatever the prior: bounds, and changes of units."""

import numpy as np
from mpmath import mp

import rsnum
from verify.claims.cases import IN_HARD_PHASE
from verify.engine.claim import Case, Claim, Findings, Generated, at_gamma, check, wrong
from verify.engine.compare import SOLVER, at_least, at_most, close, same
from verify.oracle.law import components, summary
from verify.report.records import Evidence


@check(
    Evidence.PROPERTY,
    wrong("i in bits against bounds in nats", at_gamma("rademacher", 0.01, 50), unit=mp.ln2),
    Generated("gamma", 100),
)
def bounds(case: Case, unit: float = 1) -> Findings:
    """rsnum's channel stays within the bounds, at γ and at 1000γ."""
    exact = summary(case.prior)
    for gamma in (case.gamma, 1000 * case.gamma):
        found, snr = rsnum.channel(case.prior, gamma), gamma * exact.variance
        information = found.scalar_information / unit
        yield at_least("i", information, 0)
        yield at_most("i against a Gaussian's", information, mp.log1p(snr) / 2)
        if case.prior.is_finite:
            entropy = -sum(part.weight * mp.log(part.weight) for part in components(case.prior))
            yield at_most("i against the entropy", information, entropy)
        yield at_least("mmse", found.mmse, 0)
        yield at_most("mmse against the linear estimator's", found.mmse, exact.variance / (1 + snr))
        yield at_most("G", found.overlap, exact.second_moment)
        yield at_least("ψ", found.free_energy, gamma * exact.mean_squared / 2)


CHANNEL_BOUNDS = Claim(
    id="channel-bounds",
    title="Bounds on the information and the mmse",
    source="Not in the papers",
    statement=(
        r"0 \leq i \leq \min\left(H(X), \frac{1}{2}\log(1 + \gamma\,\mathrm{Var}\, X)\right)",
        r"0 \leq \mathrm{mmse} \leq \frac{\mathrm{Var}\, X}{1 + \gamma\,\mathrm{Var}\, X}",
    ),
    hypotheses="m₂ < ∞. The entropy bound is for finite priors.",
    checks=(bounds,),
)

# The power of c that each quantity carries.
_POWERS = {
    "q_star": 2,
    "q_alg": 2,
    "q_informed": 2,
    "potential": 0,
    "mutual_information": 0,
    "matrix_mmse": 4,
    "vector_mmse": 2,
    "mse_alg": 4,
    "mse_pca": 4,
    "dmse": 4,
}


@check(
    Evidence.PROPERTY,
    wrong("λ rescaled by c², as γ is", IN_HARD_PHASE, power=2),
    Generated("lam", 40),
)
def rescaling(case: Case, power: int = 4) -> Findings:
    """rsnum's solution and thresholds follow X → cX, for c = −1, 3 and −1/1000."""
    # Rescaling rounds λ, so each answer need only lie between those at two neighbours of λ.
    around = rsnum.solve(case.prior, case.lam * np.array([1 - 1e-12, 1 + 1e-12]))
    original = rsnum.thresholds(case.prior)
    for c in (-1, 3, -0.001):
        fresh = rsnum.prior("scaled", prior=case.prior, c=c)
        prior = case.prior.derived.setdefault(fresh.spec, fresh)  # its table serves every λ
        found = rsnum.solve(prior, case.lam / c**power)
        for name, carried in _POWERS.items():
            value, ends = getattr(found, name) / mp.mpf(c) ** carried, getattr(around, name)
            slack = 1e-300 / mp.mpf(c) ** carried
            yield at_least(f"{name} for c = {c}", value, ends.min(), SOLVER, slack)
            yield at_most(f"{name} for c = {c}", value, ends.max(), SOLVER, slack)
        jumps = rsnum.thresholds(prior).jumps
        yield same(f"the number of jumps for c = {c}", len(jumps), len(original.jumps))
        for jump, expected in zip(jumps, original.jumps, strict=False):
            yield close(f"a jump for c = {c}", jump * c**power, expected, SOLVER)


COVARIANCE = Claim(
    id="covariance",
    title="Scaling and reflection",
    source="Not in the papers",
    statement=(
        r"q^*_{cX}(\lambda / c^4) = c^2 q^*_X(\lambda)",
        r"\varphi_{cX}(\lambda / c^4) = \varphi_X(\lambda)",
    ),
    hypotheses="c ≠ 0, of either sign.",
    checks=(rescaling,),
)
