"""The mismatched model: an SK model with a Mattis interaction, and its Parisi solution."""
