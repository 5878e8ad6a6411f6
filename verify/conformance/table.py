"""A table of an implementation's output, on the user's own grid."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

import rsnum
from rsnum import Prior
from rsnum.arrays import LARGEST
from rsnum.errors import suggest
from rsnum.mismatched.limits import MAX_MU
from verify.conformance import printed, sheet
from verify.conformance.cases import label, number, same_law
from verify.conformance.conventions import Conventions
from verify.conformance.printed import Printed
from verify.conformance.quantities import ARGUMENTS, MATRICES, MISMATCHED, asked_of
from verify.conformance.series import Refusal, Series
from verify.report.records import Status
from verify.scales import largest

MAX_VALUES = 1_000_000
MAX_PRIORS = 10_000


def read(
    path: Path, priors: Sequence[str], tier: str, digits: int, conventions: Conventions
) -> tuple[list[Series], list[str]]:
    """The table's values, and notes on how it was read."""
    try:
        with np.errstate(invalid="ignore", over="ignore"):  # infinite cells are dealt with by name
            table = _Table(sheet.read(path), conventions, digits)
            return table.series(priors, tier), table.notes
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


class _Table:
    def __init__(self, source: sheet.Sheet, conventions: Conventions, digits: int) -> None:
        self.rows, self.conventions, self.digits = source.rows, conventions, digits
        self.notes: list[str] = []
        self.text = self._named_columns(source)
        for name in filter(self.text.__contains__, MATRICES):
            if any(cell.lstrip().startswith("[") for cell in self.text[name]):
                del self.text[name]  # and so named below, with the other columns not used
        self.offered = self._offered(source.headers)
        used = {name for quantity in self.offered for name in ARGUMENTS[quantity]}
        numeric = {name: self.text[name] for name in self.text if name in {*used, *self.offered}}
        if len(self.rows) * len(self.offered) > MAX_VALUES:
            raise ValueError(f"the table has more than {MAX_VALUES:,} values")
        printed.check_commas(numeric, self.rows, source.delimiter)
        self.columns = {
            name: printed.parse(name, cells, self.rows) for name, cells in numeric.items()
        }
        known = {*numeric, "prior", "quantity", "value", *["delta"] * bool(used)}
        if unused := [
            h.strip() for h in source.headers if h.strip() and sheet.meaning(h) not in known
        ]:
            self.notes.append(f"Columns not used: {', '.join(unused)[:500]}.")

    def _named_columns(self, source: sheet.Sheet) -> dict[str, Sequence[str]]:
        text: dict[str, Sequence[str]] = {}
        for header, column in zip(source.headers, source.columns, strict=True):
            if name := sheet.meaning(header):
                if name in text:
                    raise ValueError(f"two columns are called {name}")
                text[name] = column
        if "delta" in text and not {"gamma", "lam"} & text.keys():
            if self.conventions.power > 0:
                raise ValueError("for a column delta = 1/λ, add --convention inverse-snr")
            text["gamma"] = text["lam"] = text["delta"]
        if "mu" in text:  # the defaults of `solve_mismatched`
            text.setdefault("nu", text["mu"])
            text.setdefault("field", ["0"] * len(self.rows))
        self.long = {"quantity", "value"} <= text.keys()
        if self.long:  # one value a row, as `rsverify cases` prints them
            names = [sheet.meaning(cell) for cell in text["quantity"]]
            for row, name, cell in zip(self.rows, names, text["quantity"], strict=True):
                if name not in ARGUMENTS:
                    raise ValueError(
                        f"row {row}: unknown quantity; {suggest(cell[:60], ARGUMENTS)}"
                    )
            for quantity in filter(set(names).__contains__, ARGUMENTS):
                pairs = zip(names, text["value"], strict=True)
                text[quantity] = [cell if name == quantity else "" for name, cell in pairs]
            self.names = np.array(names)
        return text

    def _offered(self, headers: list[str]) -> list[str]:
        offered, lacking = [], []
        for quantity in filter(self.text.__contains__, ARGUMENTS):
            missing = [name for name in ARGUMENTS[quantity] if name not in self.text]
            if missing:
                hint = (
                    " (the error at λ is matrix_mmse)"
                    if quantity in ("mmse", "mse") and "lam" in self.text
                    else ""
                )
                lacking.append(f"{quantity} needs a column {missing[0]}{hint}")
            else:
                offered.append(quantity)
        if not offered:
            strange = next((h.strip().lower() for h in headers if not sheet.meaning(h)), "")
            nothing = f"no column is named as a quantity; {suggest(strange, ARGUMENTS)}"
            raise ValueError(lacking[0] if lacking else nothing)
        self.notes += [f"The column {reason}." for reason in lacking]
        return offered

    def _groups(self, specs: Sequence[str]) -> list[tuple[Prior, np.ndarray]]:
        """Each prior, with the positions of its rows."""
        chosen = [rsnum.prior(spec) for spec in specs]
        if "prior" not in self.text:
            if len(chosen) != 1:
                raise ValueError("the table has no column prior, so give --prior exactly once")
            return [(chosen[0], np.arange(len(self.rows)))]
        places: dict[str, list[int]] = {}
        spellings: dict[str, str] = {}
        for k, cell in enumerate(self.text["prior"]):
            spec = cell.strip() or (specs[0] if len(specs) == 1 else "")
            places.setdefault(spellings.setdefault(label(spec), spec), []).append(k)
        if len(places) > MAX_PRIORS:
            raise ValueError(f"the table has more than {MAX_PRIORS:,} priors")
        groups = []
        for spec, members in places.items():
            try:
                prior = Prior(spec)  # a cell is a spec, and never names a file to read
            except ValueError as error:
                cause = error if spec else "the prior is missing"
                raise ValueError(f"row {self.rows[members[0]]}: {cause}") from None
            if not chosen or any(same_law(prior, each) for each in chosen):
                groups.append((prior, np.array(members)))
        if left_out := len(self.rows) - sum(len(members) for _, members in groups):
            self.notes.append(f"{left_out:,} rows with other priors were left out.")
        return groups

    def series(self, specs: Sequence[str], tier: str) -> list[Series]:
        groups, found = self._groups(specs), []
        for quantity in self.offered:
            values, inputs = self.columns[quantity], [self.columns[n] for n in ARGUMENTS[quantity]]
            errors = [self._input_error(name, values) for name in ARGUMENTS[quantity]]
            if values.digits < self.digits + 1:
                self._note(
                    f"{quantity} is printed to {values.digits:g} digits, and judged at those."
                )
            # In a table that mixes γ and λ, a row need not speak of every quantity.
            posed = np.all([~column.blank for column in inputs], axis=0) & bool(inputs)
            meant = ~values.blank | posed
            meant = self.names == quantity if self.long else meant
            for prior, members in groups:
                at = members[meant[members]]
                if not asked_of(prior, [quantity]):
                    at = at[~values.blank[at]]
                    if len(at) and prior.is_vector and quantity in MATRICES:
                        raise ValueError(
                            f"row {self.rows[at[0]]}: for a prior on ℝᵏ, {quantity} is a matrix "
                            "and is not compared; give q_norm_sq or matrix_mmse"
                        )
                if len(at):
                    found.append(self._one(quantity, prior, at, tier, errors))
        return found

    def _note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def _input_error(self, name: str, values: Printed) -> np.ndarray:
        error, rounded = printed.input_error(self.columns[name], values.digits)
        if rounded:
            digits = self.columns[name].digits
            self._note(f"{name} looks rounded to {digits:g} digits; that rounding is allowed for.")
        return error

    def _one(
        self, quantity: str, prior: Prior, at: np.ndarray, tier: str, errors: list[np.ndarray]
    ) -> Series:
        ours, values = self.conventions, self.columns[quantity]
        zeros, rows = np.zeros(len(at)), [self.rows[k] for k in at.tolist()]
        given = [self.columns[name].values[at] for name in ARGUMENTS[quantity]]
        strength = np.asarray if quantity in MISMATCHED else ours.our_strength
        x, rest = (strength(given[0]) if given else zeros), given[1:] or [zeros]
        for name, column in zip(ARGUMENTS[quantity], (x, *rest), strict=False):
            limit = LARGEST**0.25 / max(largest(prior.second_moment), 1) ** 2
            least, limit = -limit if name == "field" else 0, MAX_MU if name == "mu" else limit
            if len(bad := np.flatnonzero(~((column >= least) & (column <= limit)))):
                cell = self.text[name][at[bad[0]]].strip()
                wanted = f"{name} must be a number from {least:.3g} to {limit:.3g}"
                raise ValueError(f"row {rows[bad[0]]}: {wanted}, not {cell!r}")

        q, start = _beside(rest), f"{quantity}:{label(prior.spec)}"
        endings = _id_endings(ARGUMENTS[quantity], *(column.tobytes() for column in (x, *rest)))
        ids = [start + end for end in endings]
        found = ours.our_value(quantity, values.values[at])
        half_unit = np.abs(
            ours.our_value(quantity, values.values[at] + values.unit[at] / 2) - found
        )
        series = Series(quantity, prior, ids, [tier] * len(at), x, q, found, rows=rows)
        series.half_unit = np.maximum(np.nan_to_num(half_unit, posinf=0), 0)
        series.printed_digits = values.digits
        empty = Refusal(Status.SKIP, "the cell is empty")
        series.refusals = dict.fromkeys(np.flatnonzero(values.blank[at]).tolist(), empty)
        if given:
            ends = [
                strength(np.maximum(given[0] + side * errors[0][at], given[0] / 2))
                for side in (-1, 1)
            ]
            series.x_range = np.minimum(*ends), np.maximum(*ends)
            series.q_error = _beside([error[at] for error in errors[1:]]) if errors[1:] else 0.0
        return series


def _beside(columns: list[np.ndarray]) -> np.ndarray:
    return np.column_stack(columns) if columns[1:] else columns[0]


@lru_cache(maxsize=1)  # the next quantity mostly has the same inputs
def _id_endings(names: tuple[str, ...], *inputs: bytes) -> list[str]:
    """What follows the prior in each id. An input that comes again is numbered."""
    columns = [np.frombuffer(column).tolist() for column in inputs]
    endings = [""] * len(columns[0])
    for name, column in zip(names, columns, strict=False):
        endings = [f"{end}:{name}={number(v)}" for end, v in zip(endings, column, strict=True)]
    if len(set(endings)) < len(endings):
        seen: Counter[str] = Counter()
        for k, end in enumerate(endings):
            seen[end] += 1
            endings[k] += f"#{seen[end]}" if seen[end] > 1 else ""
    return endings
