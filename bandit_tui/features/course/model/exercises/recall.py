"""What is asked from memory: the formula in a proof's key line or in a statement, and a theorem's hypotheses."""

import math
import random
import re
from contextlib import suppress

import msgspec

from bandit_tui.core.errors import BanditError
from bandit_tui.features.course.model.exercises.exercise import AnswerCheck
from bandit_tui.features.course.model.exercises.expressions import CONSTANTS, SYMBOLS, Expression, read_expression
from bandit_tui.features.course.model.lots import Lots
from bandit_tui.features.course.model.summary import Result, statement_kinds, without_marks
from bandit_tui.features.course.model.syllabus import LESSON_NUMBERS, Blank, ProofLine, text_of

_BLANK = "_____"
_POINTS = 5
# Where every formula of the proofs has a value. All other symbols are between 1 and 2.
_RANGES = {"α": (2.1, 4.0), "b": (3.0, 4.0), "δ": (0.01, 0.4), "t": (3.0, 9.0), "T": (10.0, 99.0)}


class Recall(msgspec.Struct, frozen=True):
    earlier: list[str]  # the proof up to this line
    line: ProofLine
    blank: Blank

    how_to_type = "Type a formula, such as 2 sigma^2/n or sqrt(pi). Delta is Δ, and delta is δ."

    @property
    def kind(self) -> str:
        return self.blank.kind

    @property
    def title(self) -> str:
        return self.blank.title

    @property
    def question(self) -> str:
        return self.blank.ask or self.line.ask

    @property
    def lines(self) -> list[str]:
        return [*self.earlier, self.line.line.replace(self.blank.formula, _BLANK)]

    @property
    def hint(self) -> str:
        return self.blank.hint or self.line.reason

    @property
    def solution(self) -> list[str]:
        return [self.line.line, self.line.reason]

    @property
    def slips(self) -> dict[str, str]:
        """The formula of each wrong option that differs from the line only in the blank, and the reply to it."""
        before, _, after = self.line.line.partition(self.blank.formula)
        alike = [(option, reply) for option, reply in self.line.wrong if option.startswith(before)]
        return {option[len(before) :].removesuffix(after): reply for option, reply in alike if option.endswith(after)}

    def reading(self, typed: str) -> str:
        return read_expression(typed).written

    def check(self, typed: str) -> AnswerCheck:
        """Compare a formula with the line's by their values, so that any equal form is right."""
        answer = read_expression(typed)
        if strangers := answer.symbols - read_expression(self.blank.formula).symbols:
            raise BanditError(f"Write it without {min(strangers)}.")  # it may be another name for the right thing
        for formula in map(read_expression, (self.blank.formula, *self.blank.also)):
            if _are_equal(answer, formula) or _are_equal(answer, formula, e_is_epsilon=True):
                return AnswerCheck(is_right=True)
        for slip, reply in self.slips.items():
            with suppress(BanditError):  # a slip may have no value
                if _are_equal(answer, read_expression(slip)):
                    return AnswerCheck(False, answer.written, reply)
        return AnswerCheck(False, answer.written)


def _are_equal(one: Expression, other: Expression, e_is_epsilon: bool = False) -> bool:
    chance = random.Random(0)
    for _ in range(_POINTS):
        point = {symbol: chance.uniform(*_RANGES.get(symbol, (1, 2))) for symbol in SYMBOLS if symbol not in CONSTANTS}
        if e_is_epsilon:
            point["e"] = point["ε"]
        if not math.isclose(one.value(point), other.value(point), rel_tol=1e-6):
            return False
    return True


def recalls_of(lesson: int) -> list[Recall]:
    """Return the key lines of a lesson's proof, in their order."""
    text = text_of(lesson)
    lines = [*text.options.get("given", ()), *(line.line for line in text.proof)]
    given = len(lines) - len(text.proof)
    return [Recall(lines[: given + place], line, line.blank) for place, line in enumerate(text.proof) if line.blank]


def all_recalls() -> dict[str, Recall]:
    """Return the key lines of all proofs, and the statements that have a blank, by their kinds."""
    recalls = [recall for lesson in LESSON_NUMBERS for recall in recalls_of(lesson)]
    for kind, result in statement_kinds().items():
        assert result.blank
        line = ProofLine("Complete this from memory.", without_marks(result.statement), result.blank.hint, "line", [])
        recalls.append(Recall([result.name], line, Blank(kind, result.name, result.blank.formula)))
    return {recall.kind: recall for recall in recalls}


class Hypotheses(msgspec.Struct, frozen=True):
    kind: str
    result: Result
    conditions: list[tuple[str, str]]  # in a mixed order, each with the reason why it is needed or not

    how_to_type = "Type the numbers of all its hypotheses, with spaces between them."

    @classmethod
    def of(cls, kind: str, result: Result, seed: int) -> "Hypotheses":
        return cls(kind, result, Lots(seed, kind).shuffled([*result.assumes, *result.does_not_assume]))

    @property
    def title(self) -> str:
        return f"{self.result.name}: its hypotheses"

    @property
    def question(self) -> str:
        return f"{self.result.claim} Which of these are its hypotheses?"

    @property
    def lines(self) -> list[str]:
        return [f"{number}  {condition}" for number, (condition, _) in enumerate(self.conditions, 1)]

    @property
    def answer(self) -> list[int]:
        return [number for number, condition in enumerate(self.conditions, 1) if condition in self.result.assumes]

    @property
    def hint(self) -> str:
        return f"It has {len(self.answer)} of them. Ask of each which step of the proof would use it."

    @property
    def solution(self) -> list[str]:
        return [" ".join(f"It needs condition {number}. {self.conditions[number - 1][1]}" for number in self.answer)]

    def reading(self, typed: str) -> str:
        return ", ".join(map(str, self._picked(typed)))

    def check(self, typed: str) -> AnswerCheck:
        picked = self._picked(typed)
        errors = sorted(set(picked) ^ set(self.answer))
        if not errors:
            return AnswerCheck(is_right=True)
        _, reason = self.conditions[errors[0] - 1]
        verdict = "does not need" if errors[0] in picked else "needs"
        return AnswerCheck(False, self.reading(typed), f"It {verdict} condition {errors[0]}. {reason}")

    def _picked(self, typed: str) -> list[int]:
        last = len(self.conditions)
        if not re.fullmatch(rf"(?:[\s,;.+&]|and)*(?:[1-{last}](?:[\s,;.+&]|and)*)+", typed):
            raise BanditError(f"Type only numbers from 1 to {last}, with spaces between them.")
        return sorted({int(digit) for digit in re.findall(r"\d", typed)})
