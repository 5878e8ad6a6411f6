"""Priors on ℝᵏ, for which q is a positive semidefinite matrix."""
