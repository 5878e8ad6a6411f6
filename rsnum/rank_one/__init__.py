"""The rank-one potential, its fixed points and its thresholds."""
