"""Proved enclosures in ball arithmetic. docs/certified.md gives the argument."""
