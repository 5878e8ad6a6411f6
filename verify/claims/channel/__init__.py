"""The scalar channel: the claims, in the order of the report."""

from verify.claims.channel import derivatives, information, invariants, nishimori, series

CLAIMS = (
    nishimori.NISHIMORI,
    nishimori.NISHIMORI_OVERLAP,
    information.SCALAR_INFORMATION,
    derivatives.I_MMSE,
    derivatives.G_PRIME,
    series.G_SERIES,
    invariants.CHANNEL_BOUNDS,
)
