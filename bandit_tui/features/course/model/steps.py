"""The kinds of step, what each lets the learner do, and one learner's way through a lesson."""

import importlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import msgspec

from bandit_tui.core.game import FINISH, Game, Show
from bandit_tui.core.options import random_seed
from bandit_tui.core.settings import Settings
from bandit_tui.features.course.model.pictures import FormulaCard, Picture, PracticeBoard, WordTable
from bandit_tui.features.course.model.syllabus import LESSONS, text_of
from bandit_tui.game.session.live_game import LiveGame
from bandit_tui.game.session.view import view_of
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Span, TurnDial, button, dim, joined, line

_BETWEEN_CONTROLS = "   "


class Step:
    """Prose and a picture to look at. A step takes every kind of input, and ignores what it has no use for."""

    onward = "Go on"

    def __init__(self, prose: str, picture: Picture) -> None:
        self._prose = prose
        self._picture = picture

    @property
    def prose(self) -> str:
        return self._prose

    @property
    def picture(self) -> Picture:
        return self._picture

    @property
    def may_go_on(self) -> bool:
        return True

    def controls(self) -> Line:
        """Return the line that says what the learner can do now."""
        return button("Enter", self.onward, "enter") if self.may_go_on else []

    def give_answer(self, option: int) -> bool:
        """Answer the step's question, and tell whether the answer was taken."""
        return False

    def pull(self, machine: int) -> bool:
        """Pull a machine in the step's game, and tell whether the pull was made."""
        return False

    def finish(self) -> None:
        """Spend the rest of the step's game on the machine that was pulled last."""

    def turn(self, steps: int, dial: int | None = None) -> None:
        """Choose `dial`, if it is given, and turn the chosen dial by so many stops."""

    def choose_dial(self, direction: int) -> None:
        """Choose the next dial if `direction` is 1, or the one before if it is −1."""


class Ending(Step):
    """The sentence and the formula that sum a lesson up."""


class Question(Step):
    def __init__(self, prose: str, picture: Picture, options: Sequence[str]) -> None:
        super().__init__(prose, picture)
        self.options = options
        self.answer: int | None = None

    @property
    def may_go_on(self) -> bool:
        return self.answer is not None

    def controls(self) -> Line:
        if self.answer is not None:
            return line(dim(f"You said: {self.options[self.answer]}"), _BETWEEN_CONTROLS, super().controls())
        options = (button(f"[{number}]", option, str(number)) for number, option in enumerate(self.options, 1))
        return joined(options, _BETWEEN_CONTROLS)

    def give_answer(self, option: int) -> bool:
        is_taken = self.answer is None and option < len(self.options)
        if is_taken:
            self.answer = option
        return is_taken

    def reply(self, right_answer: int) -> str:
        """Return the words with which the next step begins."""
        return "Right." if self.answer == right_answer else "Not quite."


class LessonDial(msgspec.Struct):
    label: str
    stops: Sequence[float]
    value: Any  # one of the stops


class Experiment(Step):
    """A step whose prose and picture are functions of the values of its dials."""

    def __init__(self, prose: Callable[..., str], picture: Callable[..., Picture], *dials: LessonDial) -> None:
        self._prose_for = prose
        self._picture_for = picture
        self.dials = dials
        self.chosen = 0

    @property
    def prose(self) -> str:
        return self._prose_for(*(dial.value for dial in self.dials))

    @property
    def picture(self) -> Picture:
        return self._picture_for(*(dial.value for dial in self.dials))

    def controls(self) -> Line:
        dials = []
        for position, dial in enumerate(self.dials):
            style = "you bold reverse" if position == self.chosen else "you"
            reading = Span(f"{dial.label} {short(dial.value, 4)}", style, TurnDial(position, 0))
            dials.append([Span("‹ ", "key", TurnDial(position, -1)), reading, Span(" ›", "key", TurnDial(position, 1))])
        keys = dim("←→ choose  ↑↓ turn" if len(dials) > 1 else "↑↓ turn")
        return joined([*dials, keys, super().controls()], _BETWEEN_CONTROLS)

    def turn(self, steps: int, dial: int | None = None) -> None:
        if dial is not None:
            self.chosen = dial % len(self.dials)  # a click may have been meant for the step before
        turned = self.dials[self.chosen]
        position = turned.stops.index(turned.value) + steps
        turned.value = turned.stops[min(max(position, 0), len(turned.stops) - 1)]

    def choose_dial(self, direction: int) -> None:
        self.chosen = (self.chosen + direction) % len(self.dials)


class Practice(Step):
    """A real game, which is never saved. An `open_ended` one may be left before its last round."""

    def __init__(
        self,
        prose: Callable[[Game], str],
        settings: Settings,
        show: Show = "blind",
        whole_board: bool = False,
        open_ended: bool = False,
    ) -> None:
        self._prose_for = prose
        self._show = show
        self._whole_board = whole_board
        self.live = LiveGame(settings)
        self.open_ended = open_ended
        self.is_closed = False
        self.selected = 0

    @property
    def game(self) -> Game:
        return self.live.game

    @property
    def prose(self) -> str:
        return self._prose_for(self.game)

    @property
    def picture(self) -> Picture:
        show = "open" if self._whole_board and self.live.finished else self._show
        return PracticeBoard(view_of(self.game, show), self.selected if self.may_pull else None, self._whole_board)

    @property
    def may_pull(self) -> bool:
        return not self.live.finished and not self.is_closed

    @property
    def may_go_on(self) -> bool:
        return self.open_ended or self.live.finished

    def controls(self) -> Line:
        if not self.may_pull:
            return super().controls()
        parts = [line(Span(f"1-{self.live.settings.arms}", "key"), " or a click pulls")]
        if self.open_ended:
            parts.append(button("Enter", "Stop looking", "enter"))
        elif self.live.played:
            parts.append(button("f", f"Finish on machine {self.selected + 1}"))
        return joined(parts, _BETWEEN_CONTROLS)

    def pull(self, machine: int) -> bool:
        is_made = self.may_pull and machine < self.live.settings.arms
        if is_made:
            self.live.pull(machine, show=self._show)
            self.selected = machine
        return is_made

    def finish(self) -> None:
        while self.may_pull and not self.open_ended:
            self.live.pull(self.selected, FINISH, self._show)


Steps: TypeAlias = Iterator[Step]


class LessonInProgress:
    """A lesson that stands before its first step, on a blank one, until `go_on` is called."""

    def __init__(self, number: int, seed: int | None = None) -> None:
        self.number = number
        self.following = number + 1 if number < len(LESSONS) else None
        self.text = text_of(number)
        self.steps: list[Step] = []
        self.position = -1
        ending = Ending(self.text.earned, FormulaCard(self.text.formula, self.text.symbols))
        ending.onward = f"Next: {text_of(self.following).title}" if self.following else "Back to the course"
        module, name = LESSONS[number - 1]
        lesson = getattr(importlib.import_module(f"{__package__}.lessons.{module}"), name)
        self._coming: Steps = itertools.chain(lesson(self.text, random_seed() if seed is None else seed), [ending])

    @property
    def step(self) -> Step:
        return self.steps[self.position] if self.steps else Step("", WordTable([], ""))

    @property
    def is_at_the_end(self) -> bool:
        return isinstance(self.step, Ending)

    def go_on(self) -> None:
        """Move to the next step, if the present one allows it. A new step may take a second to work out."""
        if self.is_at_the_end or not self.step.may_go_on:
            return
        if self.position == len(self.steps) - 1:
            if isinstance(self.step, Practice):
                self.step.is_closed = True
            self.steps.append(next(self._coming))
        self.position += 1

    def go_back(self) -> None:
        """Return to the step before. Its answer and its pulls stay as they were."""
        if self.position > 0:
            self.position -= 1
