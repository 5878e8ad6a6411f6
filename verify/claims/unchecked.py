"""The statements of the two papers that no computation here can check, and why."""

from verify.report.records import Unchecked

UNCHECKED = (
    Unchecked(
        source="Lelarge–Miolane, Conjectures 10 and 11",
        reason="That no efficient method beats the error of state evolution is open. Only that "
        "error can be computed.",
    ),
    Unchecked(
        source="Lelarge–Miolane, Lemmas 18 and 38, Thm 59",
        reason="They are general analysis, quoted from elsewhere. Only a misprint in the last is "
        "checked.",
    ),
    Unchecked(
        source="Lelarge–Miolane, Props 26 and 36, Lemmas 27, 28, 33, 34, 37 and 39",
        reason="They are limits without a rate, which no finite n can contradict.",
    ),
    Unchecked(
        source="Lelarge–Miolane, Lemmas 30, 31, 47, 48, 57, 60 and 61",
        reason="Their constants are not given. Some steps of their proofs are checked.",
    ),
    Unchecked(
        source="Camilli–Contucci–Mingione, Prop. 3",
        reason="Its hypotheses are missing from our text of the paper.",
    ),
)
