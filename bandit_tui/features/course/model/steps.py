"""The kinds of step, and what each lets the learner do."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import msgspec

from bandit_tui.core.game import FINISH, Game, Show
from bandit_tui.core.settings import Settings
from bandit_tui.features.course.model.pictures import Picture, PracticeBoard
from bandit_tui.game.session.live_game import LiveGame
from bandit_tui.game.session.view import view_of
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Span, Text, TurnDial, bold, button, dim, joined, line

BETWEEN_CONTROLS = "   "


class Step:
    """Prose and a picture to look at. A step takes every kind of input, and ignores what it has no use for."""

    onward = "Go on"
    is_last = False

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

    @property
    def takes_typing(self) -> bool:
        return False

    def controls(self) -> Line:
        """Return the line that says what the learner can do now."""
        return button("Enter", self.onward, "enter") if self.may_go_on else []

    def give_answer(self, option: int) -> bool:
        """Answer the step's question, and tell whether that leads straight on to the next step."""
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

    def check(self) -> None:
        """Take note that the learner asks to go on."""

    def skip(self) -> None:
        """Leave the step's task undone, or ask for help with it."""

    @property
    def inputs(self) -> list[float]:
        """What the learner has done here, from which `redo` brings a fresh step to the same state."""
        return []

    def redo(self, inputs: Sequence[float]) -> None:
        """Do again what `inputs` lists. They come from a file, so any that do not fit are ignored."""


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
            return line(dim(f"You said: {self.options[self.answer]}"), BETWEEN_CONTROLS, super().controls())
        options = (button(f"[{number}]", option, str(number)) for number, option in enumerate(self.options, 1))
        return joined(options, BETWEEN_CONTROLS)

    def give_answer(self, option: int) -> bool:
        is_taken = self.answer is None and 0 <= option < len(self.options)
        if is_taken:
            self.answer = option
        return is_taken

    @property
    def inputs(self) -> list[float]:
        return [] if self.answer is None else [self.answer]

    def redo(self, inputs: Sequence[float]) -> None:
        for option in inputs:
            self.give_answer(int(option))

    def reply(self, right_answer: int) -> str:
        """Return the words with which the next step begins."""
        return "Right." if self.answer == right_answer else "Not quite."


class LessonDial(msgspec.Struct):
    label: str
    stops: Sequence[float]
    value: Any  # one of the stops


class Experiment(Step):
    """A step whose prose and picture are functions of the values of its dials, as is whether they meet its `goal`."""

    def __init__(
        self,
        prose: Callable[..., str],
        picture: Callable[..., Picture],
        *dials: LessonDial,
        goal: Callable[..., bool] | None = None,
    ) -> None:
        self._prose_for = prose
        self._picture_for = picture
        self._goal = goal
        self._is_passed = goal is None
        self._has_failed_a_check = False
        self.dials = dials
        self.chosen = 0

    @property
    def may_go_on(self) -> bool:
        return self._is_passed

    def check(self) -> None:
        if self._goal and self._goal(*(dial.value for dial in self.dials)):
            self._is_passed = True
        self._has_failed_a_check = not self._is_passed

    def skip(self) -> None:
        self._is_passed = True

    @property
    def inputs(self) -> list[float]:
        return [int(self._is_passed), *(dial.value for dial in self.dials)]

    def redo(self, inputs: Sequence[float]) -> None:
        self._is_passed = self._is_passed or any(inputs[:1])
        for dial, value in zip(self.dials, inputs[1:], strict=False):
            dial.value = next((stop for stop in dial.stops if stop == value), dial.value)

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
        keys: Text = dim("←→ pick ↑↓ turn" if len(dials) > 1 else "↑↓ turn")
        if self._is_passed:
            return joined([*dials, keys, super().controls()], BETWEEN_CONTROLS)
        if self._has_failed_a_check:
            keys = bold("Not yet.", "warn")
        return joined([*dials, keys, button("Enter", "Check", "enter"), button("Tab", "Skip", "tab")], "  ")

    def turn(self, steps: int, dial: int | None = None) -> None:
        if dial is not None:
            self.chosen = dial % len(self.dials)  # a click may have been meant for the step before
        self._has_failed_a_check = False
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
        if self.live.settings.stakes:  # as in the daily: no rival, no advice, and no machine chosen beforehand
            return PracticeBoard(view_of(self.game, "blind", hints=False), None, is_whole=True, in_play=self.may_pull)
        selected = self.selected if self.may_pull else None
        return PracticeBoard(view_of(self.game, show), selected, self._whole_board, self.may_pull)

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
        elif self._may_finish:
            parts.append(button("f", f"Finish on machine {self.selected + 1}"))
        return joined(parts, BETWEEN_CONTROLS)

    def pull(self, machine: int) -> bool:
        is_made = self.may_pull and 0 <= machine < self.live.settings.arms
        if is_made:
            self.live.move(machine, show=self._show)
            self.selected = machine
        return is_made

    @property
    def _may_finish(self) -> bool:
        return self.may_pull and self.live.played > 0 and not (self.open_ended or self.live.settings.stakes)

    def finish(self) -> None:
        while self._may_finish:
            self.live.pull(self.selected, FINISH, self._show)

    @property
    def inputs(self) -> list[float]:
        pulls: list[float] = self.game.pulls["you"][self.game.move_rows].tolist()
        return pulls

    def redo(self, inputs: Sequence[float]) -> None:
        for machine in inputs:
            self.pull(int(machine))


Steps: TypeAlias = Iterator[Step]
