"""Every definition and result of the course. The summary, the mock exam and the sheets are all made from these."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec

_WORDS = Path(__file__).parents[1] / "words" / "summary.toml"


class KeyFormula(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The part of a statement that the mock exam leaves blank."""

    formula: str  # just as the statement has it
    hint: str


class Result(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A definition or a theorem. In its statement, its question and its proof, mathematics stands between two $."""

    name: str
    lessons: list[int]  # that teach it, and that prove it
    statement: str
    ask: str = ""  # on a sheet, whose solution is the statement and any proof
    proof: list[str] = []
    blank: KeyFormula | None = None
    claim: str = ""  # the statement without its hypotheses, for which the mock exam then asks
    assumes: list[tuple[str, str]] = []  # each hypothesis, and why it is needed
    does_not_assume: list[tuple[str, str]] = []  # each that only sounds likely, and why it is not needed


@cache
def read_summary() -> dict[str, dict[str, Result]]:
    """Return the results under their headings, each by its key."""
    return msgspec.convert(tomllib.loads(_WORDS.read_text(encoding="utf-8")), dict[str, dict[str, Result]])


def all_results() -> dict[str, Result]:
    return {key: result for results in read_summary().values() for key, result in results.items()}


def statement_kinds() -> dict[str, Result]:
    """Return the results that have a formula to recall, each by the name under which a profile has it come back."""
    return {f"statement-{key}": result for key, result in all_results().items() if result.blank}


def hypotheses_kinds() -> dict[str, Result]:
    return {f"hypotheses-{key}": result for key, result in all_results().items() if result.claim}


def result_of_kind(kind: str) -> Result | None:
    return statement_kinds().get(kind) or hypotheses_kinds().get(kind)


def without_marks(text: str) -> str:
    """Return a sentence without the $ around its mathematics, for the screen."""
    return text.replace("$", "")
