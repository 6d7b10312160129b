"""A theorem's claim, beside five conditions of which the learner has to pick out all its hypotheses."""

import re

import msgspec

from bandit_tui.core.errors import BanditError
from bandit_tui.features.course.model.exercises.exercise import AnswerCheck
from bandit_tui.features.course.model.lots import Lots
from bandit_tui.features.course.model.summary import Result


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
