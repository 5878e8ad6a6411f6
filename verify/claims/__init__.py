"""Every claim, in the order of the report. Each section's folder lists its own."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from rsnum.errors import suggest
from verify.claims import block, channel, library, matrix, mismatched, misprints, potential, rank_k
from verify.engine.claim import Claim

SECTIONS = {
    "Scalar channel": channel.CLAIMS,
    "Potential and thresholds": potential.CLAIMS,
    "Matrix model": matrix.CLAIMS,
    "Finite rank": rank_k.CLAIMS,
    "Block model": block.CLAIMS,
    "Mismatched model": mismatched.CLAIMS,
    "The library itself": library.CLAIMS,
    "Misprints": misprints.CLAIMS,
}
BY_ID = {claim.id: claim for section in SECTIONS.values() for claim in section}
SECTION_OF = {claim.id: name for name, section in SECTIONS.items() for claim in section}


def select(patterns: Sequence[str]) -> list[Claim]:
    """The claims that any id or glob matches; all of them if none is given."""
    chosen = set() if patterns else set(BY_ID)
    for pattern in patterns:
        plain = pattern.strip().lower().replace("_", "-")
        matches = {name for name in BY_ID if fnmatchcase(name, plain)}
        if not matches:
            hint = suggest(plain, BY_ID, "`rsverify list` shows them all")
            raise ValueError(f"no claim matches {pattern!r}; {hint}")
        chosen |= matches
    return [claim for name, claim in BY_ID.items() if name in chosen]
