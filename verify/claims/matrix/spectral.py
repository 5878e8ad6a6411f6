"""Principal component analysis, on lazily drawn matrices."""

import sympy

from verify.claims.simulated import lazy_sizes
from verify.engine.claim import Case, Claim, Findings, Listed, at_lam, check, no_prior, wrong
from verify.engine.compare import identical
from verify.engine.statistics import estimated
from verify.report.records import Evidence
from verify.simulations import matrices
from verify.symbolic import matrix
from verify.symbolic.derivation import step
from verify.symbolic.potential import lam

_CASES = Listed(
    at_lam("rademacher", 2, 0.5),
    full=at_lam("sparse_rademacher(0.2)", 4),
)
# Lanczos's method nears the edge of the bulk only as 1/steps².
_UNFINISHED = 20 / matrices.LANCZOS_STEPS**2


@check(Evidence.SIMULATION, wrong("√λ in place of λ", power=0.5), _CASES)
def top_of_spectrum(case: Case, power: float = 1) -> Findings:
    """The top eigenvector and eigenvalue, on both sides of λ = 1."""
    spike = max(case.lam**power, 1)
    for n, count in lazy_sizes(case):
        found = matrices.spectra(case.seed, case.prior.spec, case.lam, n, count)
        yield estimated("(v·X)²", found["overlap"], 1 - 1 / spike, 20 / n, n)
        edge = (2 * n ** (-2 / 3) + _UNFINISHED) if case.lam <= 1 else 10 / n
        yield estimated("the eigenvalue", found["eigenvalue"], spike**0.5 + spike**-0.5, edge, n)


PCA_SPECTRUM = Claim(
    id="pca-spectrum",
    title="The spectral transition",
    source="Lelarge–Miolane, §2.3",
    statement=(
        r"\mu \to \sqrt{\ell} + \frac{1}{\sqrt{\ell}}, \quad (v \cdot X)^2 \to 1 - \frac{1}{\ell},"
        r" \quad \ell = \max(\lambda, 1)",
    ),
    hypotheses="m₂ = 1; μ and v are the top eigenpair of Y/√n, with v·v = 1.",
    checks=(top_of_spectrum,),
    applies=no_prior,
)


@check(Evidence.SYMBOLIC, wrong("the eigenvector unscaled, δ = 1", scaled=False))
def best_multiple(case: Case, scaled: bool = True) -> Findings:
    """Minimise the squared distance between XXᵀ and δ·vvᵀ."""
    delta, overlap = sympy.symbols("delta c", real=True)
    truth, top = (sympy.Matrix(matrix.sites(name, 3)) for name in "Xv")
    distance = sum((truth * truth.T - delta * top * top.T).applyfunc(lambda miss: miss**2)) / 9
    known = [truth.dot(truth) - 3, top.dot(top) - 3, top.dot(truth) - 3 * overlap]
    error = sympy.groebner(known, *truth, *top, overlap, delta, order="grevlex", domain="QQ")
    error = error.reduce(sympy.expand(distance))[1]
    yield step(
        "With X·X = v·v = 1 and c = v·X, the mean square over i and j.", r"\mathrm{MSE}", error
    )
    (best,) = sympy.solve(error.diff(delta), delta)
    yield step("It is convex in δ, and least at", r"\delta", best)
    chosen = best if scaled else sympy.S.One
    for square, stated in ((1 - 1 / lam, 2 / lam - 1 / lam**2), (0, 1)):
        least = sympy.expand(error.subs(delta, chosen).subs(overlap**2, square))
        yield step(
            f"For λ {'>' if square else '≤'} 1, put in the limit of c².", r"\mathrm{MSE}", least
        )
        yield identical("δ", chosen.subs(overlap**2, square), square)
        yield identical("the error", least, stated)


@check(Evidence.SIMULATION, wrong("the vector error 1/λ", power=1), _CASES, applies=no_prior)
def error_of_pca(case: Case, power: int = 2) -> Findings:
    """The error of rsnum's estimate."""
    expected = 1 - max(1 - 1 / case.lam, 0) ** power
    for n, count in lazy_sizes(case):
        found = matrices.spectra(case.seed, case.prior.spec, case.lam, n, count)
        yield estimated("the error of PCA", found["mse"], expected, 20 / n, n)


PCA_MSE = Claim(
    id="pca-mse",
    title="The error of PCA",
    source="Lelarge–Miolane, (15)",
    statement=(
        r"\delta = 1 - \frac{1}{\ell}, \quad \mathrm{MSE} \to \frac{2}{\ell} - \frac{1}{\ell^2},"
        r" \quad \ell = \max(\lambda, 1)",
    ),
    hypotheses="m₂ = 1; XᵢXⱼ is estimated by δ·vᵢvⱼ, with the best δ.",
    checks=(best_multiple, error_of_pca),
)
