"""The replica algebra of a Gibbs measure ⟨·⟩ ∝ exp(h(x)) dP₀(x). Its only input is h.

A polynomial f in the truth X, the noise Z and replicas x¹, x², … is read as E⟨f⟩.
"""

from dataclasses import dataclass
from functools import cache

from sympy import Add, Mul, Symbol, expand, sqrt

from verify.symbolic.derivation import Expr

gamma = Symbol("gamma", positive=True)
x, X, Z = Symbol("x", real=True), Symbol("X", real=True), Symbol("Z", real=True)

EXPONENT = sqrt(gamma) * Z * x + gamma * x * X - gamma * x**2 / 2


class Indexed(Symbol):
    """A symbol that knows its number."""

    @property
    def number(self) -> int:
        return int(self.name[1:])


class Replica(Indexed):
    def _latex(self, printer: object) -> str:
        return f"x_{{{self.number}}}"


class Moment(Indexed):
    """The posterior moment ⟨xʲ⟩."""

    def _latex(self, printer: object) -> str:
        return rf"{{\langle x{self._power} \rangle}}"

    def _sympystr(self, printer: object) -> str:
        return f"⟨x{self._power}⟩"

    @property
    def _power(self) -> str:
        return f"^{self.number}" if self.number > 1 else ""


@cache
def replica(number: int) -> Expr:
    return Replica(f"x{number}")


@cache
def moment(order: int) -> Expr:
    return Moment(f"M{order}")


def _terms(f: Expr) -> tuple[Expr, ...]:
    return Add.make_args(expand(f))


def _replicas_in(term: Expr) -> int:
    return max((symbol.number for symbol in term.atoms(Replica)), default=0)


@dataclass(frozen=True)
class ReplicaAlgebra:
    exponent: Expr = EXPONENT

    def differentiate_log_partition(self, variable: Expr) -> Expr:
        """∂ E log ∫exp(h) dP₀."""
        return self._score(variable, 1)

    def differentiate(self, f: Expr, variable: Expr) -> Expr:
        """Each of a term's k replicas brings ∂h, and the k normalisations take k·⟨∂h⟩ away."""
        pieces = []
        for term in _terms(f):
            count = _replicas_in(term)
            scores = [self._score(variable, number) for number in range(1, count + 1)]
            change = Add(*scores) - count * self._score(variable, count + 1)
            pieces += [term.diff(variable), *(term * part for part in Add.make_args(change))]
        return Add(*pieces)

    def integrate_by_parts(self, f: Expr, noise: Expr = Z) -> Expr:
        """E[Z·g] = E[∂g/∂Z], until no Z is left."""
        while f.has(noise):
            plain, noisy = expand(f).as_independent(noise, as_Add=True)
            f = plain + self.differentiate(expand(noisy / noise), noise)
        return expand(f)

    @staticmethod
    def exchange(f: Expr) -> Expr:
        """Nishimori: the truth counts as one more replica."""
        if f.has(Z):
            raise ValueError("Z is not a function of Y; integrate by parts before the exchange")
        return Add(*(term.xreplace({X: replica(_replicas_in(term) + 1)}) for term in _terms(f)))

    @staticmethod
    def canonical(f: Expr) -> Expr:
        """Replicas are independent and alike, so a product of their powers is one of moments."""

        def rewritten(factor: Expr) -> Expr:
            base, power = factor.as_base_exp()
            return moment(int(power)) if isinstance(base, Replica) else factor

        return Add(*(Mul(*map(rewritten, Mul.make_args(term))) for term in _terms(f)))

    @staticmethod
    def replicate(f: Expr) -> Expr:
        """The inverse of `canonical`: each moment gets a replica of its own."""
        terms = []
        for term in _terms(f):
            rest, moments = term.as_independent(*term.atoms(Moment), as_Add=False)
            powers = sorted(
                symbol.number
                for symbol, count in moments.as_powers_dict().items()
                if isinstance(symbol, Moment)
                for _ in range(count)
            )
            terms.append(rest * Mul(*(replica(a) ** j for a, j in enumerate(powers, start=1))))
        return Add(*terms)

    @cache  # noqa: B019 (there are only a handful of exponents)
    def _score(self, variable: Expr, number: int) -> Expr:
        return expand(self.exponent.diff(variable).xreplace({x: replica(number)}))
