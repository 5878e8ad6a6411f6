"""The report: its records, and a writer for each format."""
