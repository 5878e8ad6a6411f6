"""Check with `rsverify check examples/adapter.py`. Offer any of the quantities; omit the rest."""

import numpy as np
from scipy.special import softmax


def my_mmse(values, weights, snr):
    """Stands for your own code."""
    z = np.linspace(-10, 10, 801)
    apart = np.sqrt(snr) * (values - values[:, None])[:, :, None]  # truth, candidate, noise
    posterior = softmax(np.log(weights)[:, None] + apart * z - apart**2 / 2, axis=1)
    errors = (values[:, None] - values @ posterior) ** 2
    return weights @ errors @ softmax(-(z**2) / 2)


def mmse(prior, gamma):
    if prior.values is None:
        raise NotImplementedError("finite priors only")  # a skip, not a failure
    return my_mmse(prior.values, prior.weights, gamma)


def overlap(prior, gamma):
    return prior.second_moment - mmse(prior, gamma)
