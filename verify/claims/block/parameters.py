"""The parameters of the block model, and its edges."""

import numpy as np
import scipy
import sympy
from scipy.special import logsumexp, rel_entr

from rsnum import sbm
from verify.engine.claim import Case, Claim, Findings, Listed, at_lam, check, no_prior, wrong
from verify.engine.compare import CHANNEL, at_most, close, identical
from verify.engine.statistics import estimated
from verify.report.records import Evidence
from verify.simulations import graphs
from verify.symbolic import graph
from verify.symbolic.derivation import step
from verify.symbolic.graph import VALUES, d, density, eps, p
from verify.symbolic.matrix import S, n
from verify.symbolic.potential import lam

_PAIRS = (0, 0), (0, 1), (1, 1)
_UNEQUAL = Listed(at_lam("two_point(0.3)", 1.5), full=at_lam("two_point(0.9)", 0.2))


def _rates(share: float, strength: float, swapped: bool = False) -> list[float]:
    derived = graph.rates().result[:: -1 if swapped else 1]
    return [float(rate.subs({p: share, eps: strength})) for rate in derived]


_SWAPPED = wrong("the rates a and c swapped", swapped=True)


@check(Evidence.SYMBOLIC, _SWAPPED)
def rates_derived(case: Case, swapped: bool = False) -> Findings:
    """Solve for equal mean degrees, and compare with the products of the two values."""
    derived, steps = graph.rates()
    yield from steps
    for rate, (r, s) in zip(derived[:: -1 if swapped else 1], _PAIRS, strict=True):
        yield identical("a rate", rate, 1 + eps * graph.in_p(VALUES[r] * VALUES[s]))
    ends = [sympy.solve(rate, eps)[0] for rate in derived]
    yield step("The rates vanish at", r"\epsilon", sympy.Tuple(*ends))
    for end, stated in zip(ends, (-p / (1 - p), 1, -(1 - p) / p), strict=True):
        yield identical("an end of the range of ε", end, stated)


@check(Evidence.NUMERIC, _SWAPPED, _UNEQUAL)
def rates_converted(case: Case, swapped: bool = False) -> Findings:
    """rsnum's rates for both signs of ε, its way back to λ, and its largest λ."""
    share, degree = case.prior.params["p"], 30
    for sign in (1, -1):
        expected = [degree * r for r in _rates(share, sign * (case.lam / degree) ** 0.5, swapped)]
        model = sbm.two_communities(share, case.lam, degree, assortative=sign > 0)
        for pair, rate in zip(_PAIRS, expected, strict=True):
            yield close("a rate", model.rates[pair], rate, CHANNEL)
        yield close(
            "λ", sbm.from_rates(share, *model.rates[np.triu_indices(2)]).lam, case.lam, 1e-10
        )
        last = sbm.largest_lam(share, degree, assortative=sign > 0)
        least = min(_rates(share, sign * (last / degree) ** 0.5))
        yield close("the least rate at the largest λ", least, 0, CHANNEL, CHANNEL)


@check(Evidence.SIMULATION, _SWAPPED, _UNEQUAL)
def rates_sampled(case: Case, swapped: bool = False) -> Findings:
    """The share of pairs that rsnum's sampler joins, at d = 3."""
    share = case.prior.params["p"]
    expected = _rates(share, (case.lam / 3) ** 0.5, swapped)
    for size in (1000, 100_000, *[1_000_000] * case.full):
        found = graphs.edge_rates(case.seed, share, case.lam, 3, size, 12)
        for name, rate in zip("abc", expected, strict=True):
            yield estimated(f"the rate d·{name}", found[name], 3 * rate, 0, size)


SBM_PARAMETERS = Claim(
    id="sbm-parameters",
    title="The block model as a rank-one model",
    source="Lelarge–Miolane, (17)–(20)",
    statement=(
        r"M_{ij} = \frac{d}{n} (1 + \varepsilon X_i X_j), \quad \varepsilon = 1 - b",
        r"-\min\left(\frac{p}{1 - p}, \frac{1 - p}{p}\right) \leq \varepsilon \leq 1",
    ),
    hypotheses="Both classes have mean degree d, and X is two-point(p). Also d·max(a, b, c) ≤ n.",
    checks=(rates_derived, rates_converted, rates_sampled),
    applies=no_prior,
)


@check(Evidence.SYMBOLIC, wrong("the factor 1 − M left out", power=0))
def moments_derived(case: Case, power: int = 1) -> Findings:
    """The moments of one centred edge; and the signal-to-noise ratio of a single community."""
    (mean, square), steps = graph.centred_edge()
    yield from steps
    stated = lam / n * (1 + eps * S) * (1 - graph.edge_chance(S)) ** power
    yield identical("E V", mean, 0)
    yield identical(
        "Var V", (square - mean**2 - stated.subs(lam, d * eps**2)).subs(d, density * n), 0
    )
    a, b = sympy.symbols("a b", positive=True)
    chance = (b + (a - b) * S) / n
    ratio = sympy.limit(n * chance.diff(S) ** 2 / (chance * (1 - chance)).subs(S, 0), n, sympy.oo)
    yield step("For one community: n·(shift of the mean)²/variance tends to", r"\lambda", ratio)
    yield identical("λ of one community", ratio, (a - b) ** 2 / b)
    found = sbm.from_rates(0.1, 9, 4, 4).lam
    yield close("rsnum's λ of one community", found, float(ratio.subs({a: 9, b: 4})), CHANNEL)


SBM_MOMENT_MATCHING = Claim(
    id="sbm-moment-matching",
    title="An edge has the moments of a Gaussian entry",
    source="Lelarge–Miolane, (21), §2.5 and Lemma 60",
    statement=(
        r"\mathbb{E} V = 0, \quad \mathrm{Var}\, V"
        r" = \frac{\lambda}{n} (1 + \varepsilon X_i X_j)(1 - M_{ij})",
    ),
    hypotheses="V = ε(Aᵢⱼ − Mᵢⱼ) given X, and λ = dε². For one community, λ = (a − b)²/b.",
    checks=(moments_derived,),
    applies=no_prior,
)


@check(Evidence.NUMERIC, wrong("every edge dominated by 2d/n, as printed", factor=2), _UNEQUAL)
def tail_bounded(case: Case, factor: float = 1.5) -> Findings:
    """Chernoff's bound with every edge dominated by 1.5d/n, and for the model itself."""
    share = case.prior.params["p"]
    for degree, size in ((100, 10_000), (1000, 1_000_000)):
        chances = degree / size * np.array(_rates(share, (case.lam / degree) ** 0.5))
        needed, most = 4 * degree / (size - 1), factor * degree / size
        yield at_most("the largest probability", chances.max(), most)
        divergence = rel_entr(needed, most) + rel_entr(1 - needed, 1 - most)
        yield at_most("log P/nd, dominated", -(size - 1) / 2 * divergence / degree, -0.5)
        first = np.arange(size + 1.0)
        second = size - first
        pairs = np.array([first * (first - 1) / 2, first * second, second * (second - 1) / 2])
        # Markov's inequality for 4 to the number of edges, summed over the size of a class.
        moment = logsumexp(
            scipy.stats.binom.logpmf(first, size, share) + np.log1p(3 * chances) @ pairs
        )
        yield at_most("log P/nd", moment / (size * degree) - 2 * np.log(4), -0.5)


SBM_EDGE_TAIL = Claim(
    id="sbm-edge-tail",
    title="Few graphs have many edges",
    source="Lelarge–Miolane, Lemma 58",
    statement=(r"P\left(\sum_{i<j} A_{ij} > 2dn\right) \leq e^{-nd/2}",),
    hypotheses="d is large, and then n.",
    checks=(tail_bounded,),
    applies=no_prior,
)
