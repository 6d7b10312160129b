"""One exercise: its numbers, its sentences, and whether an answer is right or a known slip."""

import math
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from bandit_tui.core.errors import BanditError
from bandit_tui.features.course.model.exercises.expressions import Expression, read_expression
from bandit_tui.kit.numbers import short

_WORDS = Path(__file__).parents[2] / "words" / "exercises.toml"
_BY_HAND = 0.01  # how far off, as a share of the answer, rounding along the way can leave it
_HALF_UP = 1 + 1e-12  # Python would round 0.125 to 0.12, as no student does
_TRUE_TOO = "one_too_many"  # the slip that gives the weaker bound with which the proof goes on, so it is right


class Working(msgspec.Struct, frozen=True):
    """The numbers of an exercise. Its sentences name those in `given` and `steps`."""

    given: dict[str, Any]
    answer: float
    slips: dict[str, float]  # the answer that each known slip leads to
    steps: dict[str, Any] = {}  # the results on the way
    unrounded: float | None = None  # of an answer that is a whole number
    leeway: float = 0.0  # for an answer that is a difference, and so may be small beside its parts

    def is_near(self, typed: float, value: float) -> bool:
        """Tell whether a number is `value`, as far as a calculation by hand can tell."""
        is_rounded = self.unrounded is None and _is_rounded(typed, value, 2)
        return is_rounded or abs(typed - value) <= max(_BY_HAND * abs(value), self.leeway) * (1 + 1e-9)

    def accepts(self, typed: float) -> bool:
        if self.unrounded is not None and not float(typed).is_integer():
            return self.is_near(typed, self.unrounded)
        return self.is_near(typed, self.answer)

    def is_exact(self, typed: float) -> bool:
        """Tell whether an accepted answer has the digits of the solution, as far as it goes."""
        if self.unrounded is not None:
            return typed == self.answer
        return any(_is_rounded(typed, self.answer, digits) for digits in range(2, 13))

    def has_too_few_digits(self, typed: float) -> bool:
        """Tell whether a number is the answer rounded to one digit, which a slip could give too."""
        return self.unrounded is None and _is_rounded(typed, self.answer, 1)

    def slip_of(self, typed: float) -> str | None:
        """Return the slip that is nearest to a wrong answer, if one is near."""
        near = [name for name, value in self.slips.items() if self.is_near(typed, value)]
        return min(near, key=lambda name: abs(self.slips[name] - typed), default=None)


def _is_rounded(typed: float, value: float, digits: int) -> bool:
    """Tell whether a number is `value` to so many digits. A half may go either way."""
    return any(math.isclose(typed, float(f"{value * nudge:.{digits}g}")) for nudge in (_HALF_UP, 1 / _HALF_UP))


class _KindWords(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    question: str
    hint: str
    solution: list[str]


class _AllWords(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    kinds: dict[str, _KindWords]
    slips: dict[str, str]


@cache
def _words() -> _AllWords:
    return msgspec.convert(tomllib.loads(_WORDS.read_text(encoding="utf-8")), _AllWords)


class AnswerCheck(msgspec.Struct, frozen=True):
    is_right: bool
    answer: str = ""  # as it was read, if it is wrong
    remark: str = ""


class Exercise(msgspec.Struct, frozen=True):
    """An exercise in words. Mathematics in them stands between two $."""

    kind: str
    working: Working

    how_to_type = "Type a number such as 0.35, or an expression such as sqrt(2*ln(100)/8)."

    @property
    def title(self) -> str:
        return _words().kinds[self.kind].title

    @property
    def question(self) -> str:
        return self._filled_in(_words().kinds[self.kind].question)

    @property
    def hint(self) -> str:
        return self._filled_in(_words().kinds[self.kind].hint)

    @property
    def solution(self) -> list[str]:
        return [self._filled_in(step) for step in _words().kinds[self.kind].solution]

    def reading(self, typed: str) -> str:
        """Say how an answer is read, and what it comes to."""
        answer = self._read(typed)
        value = short(answer.value(), 4)
        return value if answer.written.lstrip("−").replace(".", "").isdigit() else f"{answer.written} = {value}"

    def check(self, typed: str) -> AnswerCheck:
        """Check an answer, or raise a `BanditError` if it should cost no try."""
        value = self._read(typed).value()
        working = self.working
        if working.accepts(value):
            if working.unrounded is not None and abs(value - round(value)) > 1e-9:
                raise BanditError("The answer is a whole number. Which way must that be rounded?")
            exact = f"Without rounding on the way, it is {_written(working.answer)}."
            if working.unrounded is not None:
                exact = f"The answer is a whole number, and exactly {_written(working.answer)}."
            return AnswerCheck(is_right=True, remark="" if working.is_exact(value) else exact)
        slip = working.slip_of(value)
        if slip == _TRUE_TOO:
            return AnswerCheck(is_right=True, remark=self.about_slip(slip))
        if slip is None and working.has_too_few_digits(value):
            raise BanditError("Give one more digit.")
        return AnswerCheck(False, short(value, 4), self.about_slip(slip) if slip else "")

    def about_slip(self, slip: str) -> str:
        return _words().slips[slip]

    def _read(self, typed: str) -> Expression:
        answer = read_expression(typed)
        if answer.symbols:
            raise BanditError(f"Put a number in place of {min(answer.symbols)}.")
        return answer

    def _filled_in(self, template: str) -> str:
        working = self.working
        figures = working.given | working.steps | {"answer": working.answer}
        return template.format_map({name: _written(value) for name, value in figures.items()})


def _written(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_written, value))
    if isinstance(value, int | float):
        return short(value * _HALF_UP, 4).replace(",", "")  # a comma separates the items of a list
    return str(value)
