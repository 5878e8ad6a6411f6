"""The prior ±1."""

import sympy
from mpmath import mp
from sympy import S, Symbol, sqrt, tanh

import rsnum
from verify.engine.claim import Case, Claim, Findings, Listed, at_gamma, at_lam, check, wrong
from verify.engine.compare import CHANNEL, SOLVER, close, identical, same
from verify.oracle import channel as oracle
from verify.oracle.formulas import over_noise
from verify.oracle.solution import stable_points
from verify.report.records import Evidence
from verify.symbolic import channel
from verify.symbolic.derivation import step
from verify.symbolic.replica import X, Z, gamma, x


@check(Evidence.SYMBOLIC, wrong("γY in place of √γY", power=2))
def posterior_mean(case: Case, power: int = 1) -> Findings:
    """Sum the exponent over x = ±1."""
    y, atoms = Symbol("Y", real=True), {S.One: S.Half, -S.One: S.Half}
    ratio = channel.partition_function(atoms, x) / channel.partition_function(atoms)
    derived = sympy.cancel(sympy.expand(ratio.subs(Z, y - sqrt(gamma) * X)))
    yield step("The ratio of the two sums, with Z = Y − √γX.", r"\langle x \rangle", derived)
    yield identical("⟨x⟩", derived, tanh(sqrt(gamma) ** power * y).rewrite(sympy.exp))


@check(
    Evidence.NUMERIC,
    wrong("the shift γ left out", shift=0),
    Listed(at_gamma("rademacher", 1, 0.01, 6), full=at_gamma("rademacher", 1e-6, 30)),
)
def overlap_formula(case: Case, shift: int = 1) -> Findings:
    """E tanh²(√γZ + γ) against the oracle's G, and rsnum against it."""
    root = mp.sqrt(case.gamma)
    stated = over_noise(lambda z: mp.tanh(root * z + shift * case.gamma) ** 2, case.digits + 2)
    yield close(
        "G", stated, oracle.values(case.prior, case.gamma, case.digits + 2).overlap, case.tolerance
    )
    yield close("rsnum's G", rsnum.channel(case.prior, case.gamma).overlap, stated, CHANNEL)


@check(
    Evidence.NUMERIC,
    wrong("the threshold at λ = 2", at_lam("rademacher", 1.5), threshold=2),
    Listed(
        at_lam("rademacher", 0.5, 0.999999, 1, 1.000001, 1.5, 4),
        full=at_lam("rademacher", 1.01, 40),
    ),
)
def beats_pca(case: Case, threshold: float = 1) -> Findings:
    """The oracle finds a positive fixed point just when λ > 1, and it then beats PCA."""
    best = stable_points(case.prior, case.lam)[-1]
    yield same("a positive fixed point exists", best.q > 0, case.lam > threshold)
    if best.q:
        yield same("the MMSE is below PCA's", best.q > 1 - 1 / mp.mpf(case.lam), True)
    yield close("rsnum's q*", rsnum.solve(case.prior, case.lam).q_star, best.q, SOLVER)


RADEMACHER_PRIOR = Claim(
    id="rademacher-prior",
    title="The Rademacher prior",
    source="Lelarge–Miolane, §2.3",
    statement=(
        r"\langle x \rangle = \tanh(\sqrt{\gamma}\, Y), \quad"
        r" G = \mathbb{E} \tanh^2(\sqrt{\gamma}\, Z + \gamma)",
        r"q^* > 0 \iff \lambda > 1 \implies 1 - (q^*)^2 < \frac{2}{\lambda} - \frac{1}{\lambda^2}",
    ),
    hypotheses="X = ±1 with equal weights.",
    checks=(posterior_mean, overlap_formula, beats_pca),
    applies=lambda prior: prior.is_finite and prior.is_centred and prior.means.tolist() == [-1, 1],
)
