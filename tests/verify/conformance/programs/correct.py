"""Two honest programs in double precision, which share no method with each other or with rsnum."""

from functools import cache

import numpy as np
from numpy.polynomial.legendre import leggauss


def moment(prior):
    return float(prior.weights @ (prior.means**2 + prior.variances))


def columns(prior):
    return prior.weights[:, None], prior.means[:, None], prior.variances[:, None]


def root(function, a, b):
    """The Illinois method. Importing scipy's would take as long as all the rest of a run."""
    at_a, at_b = function(a), function(b)
    while at_b and abs(b - a) > 1e-13 * b:
        c = b - at_b * (b - a) / (at_b - at_a)
        at_c = function(c)
        a, at_a = (b, at_b) if at_c * at_b < 0 else (a, at_a / 2)
        b, at_b = c, at_c
    return b


class Theory:
    """What follows from `channel`, which gives the mmse and i, and from `stable_points`."""

    def __init__(self):
        self.channel, self.stable_points = cache(self.channel), cache(self.stable_points)

    def mmse(self, prior, gamma):
        return self.channel(prior, gamma)[0]

    def scalar_information(self, prior, gamma):
        return self.channel(prior, gamma)[1]

    def overlap(self, prior, gamma):
        return moment(prior) - self.channel(prior, gamma)[0]

    def free_energy(self, prior, gamma):
        return gamma * moment(prior) / 2 - self.channel(prior, gamma)[1]

    def cost(self, prior, lam, q):
        return self.channel(prior, lam * q)[1] + lam * (moment(prior) - q) ** 2 / 4

    def potential(self, prior, lam, q):
        return lam * moment(prior) ** 2 / 4 - self.cost(prior, lam, q)

    def best(self, prior, lam):
        return min(self.stable_points(prior, lam), key=lambda q: self.cost(prior, lam, q))

    def q_star(self, prior, lam):
        return self.best(prior, lam)

    def q_alg(self, prior, lam):
        return self.stable_points(prior, lam)[0]

    def mutual_information(self, prior, lam):
        return self.cost(prior, lam, self.best(prior, lam))

    def matrix_mmse(self, prior, lam):
        return moment(prior) ** 2 - self.best(prior, lam) ** 2


class Scanning(Theory):
    """The trapezoid rule in y; fixed points by a scan over γ and false position."""

    step, reach = 0.2, 9

    def grid(self, centres, widths):
        ends = np.stack([centres - self.reach * widths, centres + self.reach * widths], axis=1)
        runs = [np.arange(*np.round(pair / self.step)) for pair in ends]
        return np.unique(np.concatenate(runs)) * self.step, self.step

    def channel(self, prior, gamma):
        weights, means, variances = columns(prior)
        centres, spreads = np.sqrt(gamma) * means, 1 + gamma * variances
        y, measure = self.grid(centres.ravel(), np.sqrt(spreads).ravel())
        logs = np.log(weights) - ((y - centres) ** 2 / spreads + np.log(2 * np.pi * spreads)) / 2
        log_density = np.logaddexp.reduce(logs)
        posterior, mass = np.exp(logs - log_density), np.exp(log_density) * measure
        estimates = means + np.sqrt(gamma) * variances / spreads * (y - centres)
        scatter = (estimates - (posterior * estimates).sum(axis=0)) ** 2 + variances / spreads
        entropy = -mass @ log_density
        return mass @ (posterior * scatter).sum(axis=0), entropy - np.log(2 * np.pi * np.e) / 2

    def strengths(self, prior):
        return (np.geomspace(1e-7, 100, 130) / prior.variance).tolist()

    def stable_points(self, prior, lam):
        def drift(gamma):
            return lam * (moment(prior) - self.channel(prior, gamma)[0]) - gamma

        points = self.strengths(prior)
        drifts = list(map(drift, points))
        found = [0.0] if drifts[0] < 0 else []
        for k in range(1, len(points)):
            if drifts[k - 1] > 0 >= drifts[k]:
                found.append(root(drift, points[k - 1], points[k]) / lam)
        return found

    def lambda_c(self, prior):
        def ratio(gamma):
            return gamma**2 / (2 * gamma * moment(prior) - 4 * self.channel(prior, gamma)[1])

        rough = min(self.strengths(prior)[60:], key=ratio)
        for step in 1.03, 1.003, 1.0003:
            rough = min(rough * step ** np.arange(-7, 8), key=ratio)
        return min(ratio(rough), moment(prior) ** -2)


class Iterating(Theory):
    """Gauss-Legendre panels in the noise of each component; state evolution from three starts."""

    nodes, masses = leggauss(10)
    reach = 8.5
    steps, tolerance, starts = 100_000, 1e-11, (1e-6, 0.2, 1)

    def __init__(self):
        super().__init__()
        self.panels = cache(self.panels)

    def noise(self, width):
        return self.panels(int(14 * width))

    def panels(self, count):
        edges = np.linspace(-self.reach, self.reach, count + 1)
        half = (edges[1] - edges[0]) / 2
        z = (edges[:-1, None] + half * (1 + self.nodes)).ravel()
        return z, np.resize(half * self.masses, len(z)) * np.exp(-z * z / 2) / np.sqrt(2 * np.pi)

    def normalise(self, logs):
        top = logs.max(axis=0)
        terms = np.exp(logs - top)
        total = terms.sum(axis=0)
        return terms / total, top + np.log(total)

    def channel(self, prior, gamma):
        weights, means, variances = columns(prior)
        spreads, root = 1 + gamma * variances, np.sqrt(gamma)
        second = free_energy = 0
        heights = np.log(weights / spreads**0.5) - gamma * means**2 / (2 * spreads)
        slopes, bends = means / spreads, variances / spreads
        for weight, mean, spread in zip(prior.weights, prior.means, spreads.ravel(), strict=True):
            z, measure = self.noise(np.sqrt(spread))
            field = root * (root * mean + np.sqrt(spread) * z)
            pulls = field * bends
            posterior, log_sum = self.normalise(heights + field * (slopes + pulls / 2))
            estimate = (posterior * (slopes + pulls)).sum(axis=0)
            second += weight * measure @ estimate**2
            free_energy += weight * measure @ log_sum
        return moment(prior) - second, gamma * moment(prior) / 2 - free_energy

    def evolve(self, prior, lam, q):
        for _ in range(self.steps):
            before, q = q, max(moment(prior) - type(self).channel(self, prior, lam * q)[0], 0)
            if not abs(q - before) > self.tolerance * prior.variance:
                break
        return q

    def stable_points(self, prior, lam):
        return [self.evolve(prior, lam, share * moment(prior)) for share in self.starts]
