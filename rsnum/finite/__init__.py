"""The matrix model at finite n: instances, the exact posterior, and algorithms."""
