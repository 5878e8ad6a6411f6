"""The text of a file of numbers."""

from pathlib import Path

MAX_BYTES = 100_000_000
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"the file is larger than {MAX_BYTES // 10**6} MB")
    # Digits give too few clues to choose among all encodings, and nearly any bytes are cp1252.
    readings = from_bytes(path.read_bytes(), cp_isolation=_ENCODINGS, threshold=1)
    if not readings:
        raise ValueError("the file is not text; save it as CSV")
    return str(min(readings, key=lambda reading: reading.encoding == "cp1252"))
