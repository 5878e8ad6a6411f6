"""Programs with one fault each."""

from math import log, sqrt

import numpy as np
from correct import Iterating, Scanning, moment
from numpy.polynomial.hermite_e import hermegauss


class Bits(Scanning):
    def scalar_information(self, prior, gamma):
        return super().scalar_information(prior, gamma) / log(2)

    def mutual_information(self, prior, lam):
        return super().mutual_information(prior, lam) / log(2)


class NoiseVariance:
    """Takes Δ = 1/λ."""

    strength = staticmethod(lambda delta: 1 / delta)
    right = Scanning()

    def mmse(self, prior, x):
        return self.right.mmse(prior, self.strength(x))

    def q_star(self, prior, x):
        return self.right.q_star(prior, self.strength(x))


class Amplitude(NoiseVariance):
    """Takes √λ."""

    strength = staticmethod(lambda root: root * root)


class ExtraRoot(NoiseVariance):
    strength = staticmethod(sqrt)


class Doubled(NoiseVariance):
    strength = staticmethod(lambda x: 2 * x)


class LostHalf(Scanning):
    def mutual_information(self, prior, lam):
        return 2 * super().mutual_information(prior, lam)


class PhysicistsSign(Scanning):
    def potential(self, prior, lam, q):
        return -super().potential(prior, lam, q)


class VectorError(Scanning):
    def matrix_mmse(self, prior, lam):
        return moment(prior) - self.best(prior, lam)


class Uninformed(Scanning):
    def best(self, prior, lam):
        return self.stable_points(prior, lam)[0]


class Informed(Scanning):
    def best(self, prior, lam):
        return self.stable_points(prior, lam)[-1]


class StoppedEarly(Iterating):
    steps = 200


class BothEnds(Scanning):
    def stable_points(self, prior, lam):
        found = super().stable_points(prior, lam)
        return [found[0], found[-1]]


class UnitVariance(Scanning):
    def matrix_mmse(self, prior, lam):
        return 1 - self.best(prior, lam) ** 2


class ChannelOnly:
    q_star = q_alg = mutual_information = matrix_mmse = potential = lambda_c = None


class NarrowWindow(ChannelOnly, Iterating):
    reach = 4


class GaussHermite(ChannelOnly, Iterating):
    rule = hermegauss(32)

    def noise(self, width):
        return self.rule[0], self.rule[1] / self.rule[1].sum()


class Overflowing(ChannelOnly, Iterating):
    def normalise(self, logs):
        total = np.exp(logs).sum(axis=0)
        return np.exp(logs) / total, np.log(total)


class CoarseGrid(ChannelOnly, Scanning):
    """As many points for a wide component as for a narrow one."""

    def grid(self, centres, widths):
        if len(set(widths)) == 1:
            return super().grid(centres, widths)
        ends = (centres - 9 * widths).min(), (centres + 9 * widths).max()
        return np.linspace(*ends, 3000, retstep=True)


class FixedWindow:
    """Right but for the far tail, which lies outside |z| ≤ 7."""

    def mmse(self, prior, gamma):
        if prior.name != "rademacher":
            raise NotImplementedError
        z, step = np.linspace(-7, 7, 4001, retstep=True)
        miss = 2 * np.exp(-np.logaddexp(0, 2 * (gamma + sqrt(gamma) * z)))
        return step * miss @ np.exp(-z * z / 2) / sqrt(2 * np.pi)


class Cancelling:
    """Takes i as a difference of two entropies of order 1."""

    scalar_information = Scanning().scalar_information


class Clipped:
    """Guards against overflow by clipping the exponent, so that i leaves its range."""

    def scalar_information(self, prior, gamma):
        if prior.name != "rademacher":
            raise NotImplementedError
        z, step = np.linspace(-9, 9, 2001, retstep=True)
        log_cosh = np.log(np.cosh(np.clip(gamma + sqrt(gamma) * z, -700, 700)))
        return gamma - step * log_cosh @ np.exp(-z * z / 2) / sqrt(2 * np.pi)


class EndOfBracket(Scanning):
    """Gives up on a root that rounds to the end of [0, m₂]."""

    q_alg = mutual_information = matrix_mmse = None

    def q_star(self, prior, lam):
        found = super().q_star(prior, lam)
        return found if found < moment(prior) * (1 - 1e-15) else 0.0


class SmallBias(Scanning):
    """None of the known causes."""

    def mmse(self, prior, gamma):
        return super().mmse(prior, gamma) + 1e-4 * prior.variance

    def q_star(self, prior, lam):
        return super().q_star(prior, lam) * (1 + 1e-3 * np.sin(1000 * lam))


class EqualWeights(ChannelOnly, Scanning):
    """None of the known causes."""

    def channel(self, prior, gamma):
        class Flat:
            means, variances = prior.means, prior.variances
            weights = np.full(len(means), 1 / len(means))

        return Scanning.channel(self, Flat, gamma)
