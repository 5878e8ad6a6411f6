"""Independent instances of the models, run through rsnum, with one row of numbers for each."""
