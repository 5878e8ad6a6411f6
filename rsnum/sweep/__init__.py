"""Simulations over λ, n and seeds, beside the theory."""
