"""The verification suite: derivations, an independent oracle, claims, and reports."""
