"""Slips in the papers' text: the claims, in the order of the report."""

from verify.claims.mismatched.entropy import MISPRINT_20
from verify.claims.misprints import analysis, block, cavity, model, theory

CLAIMS = (
    theory.MISPRINT_1,
    theory.MISPRINT_2,
    model.MISPRINT_3,
    model.MISPRINT_4,
    model.MISPRINT_5,
    theory.MISPRINT_6,
    analysis.MISPRINT_7,
    analysis.MISPRINT_8,
    model.MISPRINT_9,
    block.MISPRINT_10,
    block.MISPRINT_11,
    block.MISPRINT_12,
    block.MISPRINT_13,
    analysis.MISPRINT_14,
    analysis.MISPRINT_15,
    cavity.MISPRINT_16,
    cavity.MISPRINT_17,
    analysis.MISPRINT_18,
    cavity.MISPRINT_19,
    MISPRINT_20,
)
