"""Ask the oracle about the worst failures and a sample of the passes that rsnum judged."""

from collections.abc import Sequence

import numpy as np

from verify.conformance.judge import Verdicts
from verify.conformance.quantities import is_costly
from verify.report.records import Status

_FAILURES, _PASSES = 3, 3
CONFIRMED = "rsnum, confirmed by the oracle"


def confirm(all_verdicts: Sequence[Verdicts], seed: int) -> None:
    """Mark each confirmed case. If the two disagree, rsnum is not to be trusted with any."""
    places, failures, passes = [], [], []
    for number, verdicts in enumerate(all_verdicts):
        own = np.flatnonzero(verdicts.numeric & (np.array(verdicts.judges) == "rsnum"))
        places.append(np.stack([np.full(len(own), number), own], axis=1))
        failures.append(np.where(verdicts.failed, verdicts.error / verdicts.scale, 0)[own])
        passes.append(verdicts.status[own] == Status.PASS)
    if not sum(map(len, places)):
        return
    place, size, passed = map(np.concatenate, (places, failures, passes))
    worst = [k for k in np.argsort(-size)[:_FAILURES] if size[k] > 0]
    sample = np.random.default_rng(abs(seed)).permutation(np.flatnonzero(passed))[:_PASSES]

    # Loaded only now: the fixed cases need no oracle, and it takes a while to import.
    from verify.conformance import reference
    from verify.oracle import Undecided

    for number, k in place[[*worst, *sample]].tolist():
        verdicts = all_verdicts[number]
        try:
            values = reference.values(verdicts.series.case(k))
        except Undecided:
            continue
        miss = min(abs(float(value) - verdicts.expected[k]) for value in values)
        tolerance = 1e-8 if is_costly(verdicts.series.quantity, verdicts.series.prior) else 1e-9
        if miss <= tolerance * verdicts.scale[k] + verdicts.blur[k]:
            verdicts.judges[k] = CONFIRMED
        else:
            verdicts.status[k] = Status.ERROR.value
            verdicts.messages[k] = f"the oracle has {float(values[0])!r}: this is a fault of rsnum"
