"""Rows of results on standard output."""

import csv
import json
import sys
from collections.abc import Mapping, Sequence

Row = Mapping[str, object]


def show(rows: Sequence[Row], form: str) -> None:
    """CSV and JSON keep every digit of a double."""
    if form == "json":
        sys.stdout.write("[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n")
    elif rows:
        writer = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
