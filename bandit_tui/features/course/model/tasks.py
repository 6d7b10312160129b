"""The steps in which the learner produces something: an answer that is typed, or the next line of a proof."""

from collections.abc import Sequence

from bandit_tui.core.errors import BanditError
from bandit_tui.features.course.model.exercises.exercise import Exercise
from bandit_tui.features.course.model.exercises.expressions import TwoReadings
from bandit_tui.features.course.model.exercises.recall import Hypotheses, Recall
from bandit_tui.features.course.model.lots import Lots
from bandit_tui.features.course.model.pictures import Blackboard, Notes, Picture
from bandit_tui.features.course.model.steps import BETWEEN_CONTROLS, Step
from bandit_tui.features.course.model.summary import without_marks
from bandit_tui.features.course.model.syllabus import ProofLine
from bandit_tui.kit.text import Line, Span, Text, bold, button, dim, joined, line

_HINT, _SOLUTION = 1, 2  # how much help has been given


class TypedAnswer(Step):
    """An exercise. A first wrong answer brings the hint, and a second the worked solution."""

    def __init__(self, exercise: Exercise | Recall | Hypotheses, label: str) -> None:
        self.exercise = exercise
        self.typed = ""  # so far
        self._label = label
        self._help = 0
        self._is_right = False
        self._reply: Text = ""

    @property
    def prose(self) -> str:
        return f"*{self._label}.* {without_marks(self.exercise.question)}"

    @property
    def may_go_on(self) -> bool:
        return self._is_right or self._help == _SOLUTION

    @property
    def takes_typing(self) -> bool:
        return not self.may_go_on

    @property
    def was_right_unaided(self) -> bool | None:
        """Whether the first answer was right, with no hint. None until that is settled."""
        if self._help:
            return False
        return True if self._is_right else None

    @property
    def picture(self) -> Picture:
        reply = line(bold("Right. ", "good"), self._reply) if self._is_right else self._reply
        paragraphs: list[Text] = [reply] if reply else []
        if self.may_go_on:
            paragraphs += [bold("Solution"), *map(without_marks, self.exercise.solution)]
        elif self._help:
            paragraphs.append(line(bold("Hint. ", "gold"), without_marks(self.exercise.hint)))
        else:
            paragraphs.append(dim(self.exercise.how_to_type))
        if isinstance(self.exercise, Exercise):
            return Notes(paragraphs)
        return Blackboard(self.exercise.lines, is_last_line_new=isinstance(self.exercise, Recall), reply=paragraphs)

    @property
    def reading(self) -> Span:
        """How what has been typed so far is read. Half an answer has no reading."""
        try:
            return dim(f"Read as {self.exercise.reading(self.typed)}")
        except TwoReadings as question:
            asked = Span(str(question), "warn")
            return Span("") if asked == self._reply else asked
        except BanditError:
            return Span("")

    def controls(self) -> Line:
        if self.may_go_on:
            return super().controls()
        keys = [button("Enter", "Check", "enter"), button("Tab", "Show the solution" if self._help else "Hint", "tab")]
        return joined(keys, BETWEEN_CONTROLS)

    def submit(self, typed: str) -> bool:
        """Check an answer, and tell whether it could be read. One that cannot is not held against the learner."""
        if self.may_go_on or not typed.strip():
            return False
        try:
            check = self.exercise.check(typed)
        except BanditError as error:
            self._reply = Span(str(error), "warn")
            return False
        if check.is_right:
            self._is_right = True
            self._reply = check.remark
        else:
            self._reply = line(bold(f"{check.answer} is not right. ", "bad"), check.remark)
            self._help += 1
        return True

    def skip(self) -> None:
        if not self.may_go_on:
            self._help += 1
            self._reply = ""

    @property
    def inputs(self) -> list[float]:
        return [self._help, int(self._is_right)]

    def redo(self, inputs: Sequence[float]) -> None:
        self._help = int(min(max(sum(inputs[:1]), 0), _SOLUTION))
        self._is_right = any(inputs[1:])


class NextLine(Step):
    """Asks for a proof's next line or for its reason, until the right option is chosen."""

    def __init__(self, earlier: Sequence[str], next_line: ProofLine, numbers: str, lots: Lots) -> None:
        self._earlier = list(earlier)
        self._next = next_line
        self._numbers = numbers
        self._replies = dict(next_line.wrong)
        self._tried: list[int] = []
        right = next_line.line if next_line.choose == "line" else next_line.reason
        self.options = lots.shuffled([right, *self._replies])
        self.right_option = self.options.index(right)

    @property
    def prose(self) -> str:
        return self._next.ask

    @property
    def may_go_on(self) -> bool:
        return self.right_option in self._tried

    @property
    def was_right_unaided(self) -> bool | None:
        return self._tried == [self.right_option] if self._tried else None

    @property
    def picture(self) -> Picture:
        with_the_next = [*self._earlier, self._next.line]
        if self.may_go_on:
            reply: list[Text] = [line(bold("Right. ", "good"), self._next.reason)]
            if self._numbers:
                reply.append(line(bold("In numbers. ", "you"), self._numbers))
            return Blackboard(with_the_next, is_last_line_new=True, reply=reply)
        options = [self._option(place) for place in range(len(self.options))]
        reply = [line(bold("No. ", "bad"), self._replies[self.options[place]]) for place in self._tried[-1:]]
        shows_the_line = self._next.choose == "reason"
        return Blackboard(with_the_next if shows_the_line else self._earlier, shows_the_line, options, reply)

    def _option(self, place: int) -> Line:
        if place in self._tried:
            return line(Span(" × ", "bad"), dim(f" {self.options[place]}"))
        return button(f"[{place + 1}]", self.options[place], str(place + 1))

    def controls(self) -> Line:
        if self.may_go_on:
            return super().controls()
        what = "the next line" if self._next.choose == "line" else "the reason"
        return line(Span(f"1-{len(self.options)}", "key"), f" or a click chooses {what}")

    def give_answer(self, option: int) -> bool:
        """Take a choice. It never leads on by itself, since its reply is to be read first."""
        if not self.may_go_on and 0 <= option < len(self.options):
            self._tried = [*(place for place in self._tried if place != option), option]
        return False

    @property
    def inputs(self) -> list[float]:
        return [*self._tried]

    def redo(self, inputs: Sequence[float]) -> None:
        for option in inputs:
            self.give_answer(int(option))
