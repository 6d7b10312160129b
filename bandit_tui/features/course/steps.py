"""The four kinds of step: look, answer, turn a dial, and play."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

from bandit_tui.core.game import FINISH, Game, Show
from bandit_tui.core.settings import Settings
from bandit_tui.features.course.views.pictures import Picture
from bandit_tui.game.board.state import SPIN_FRAMES, BoardState
from bandit_tui.game.session.live_game import LiveGame
from bandit_tui.game.session.view import View, view_of
from bandit_tui.kit.text import Line

BoardPicture: TypeAlias = Callable[[View, tuple[int, int], BoardState], list[Line]]


class Step:
    """Something to look at."""

    def __init__(self, prose: str, picture: Picture) -> None:
        self._prose = prose
        self._picture = picture

    @property
    def prose(self) -> str:
        return self._prose

    def draw(self, width: int, height: int, frame: int = SPIN_FRAMES) -> list[Line]:
        return self._picture(width, height)

    @property
    def may_go_on(self) -> bool:
        return True


class Ending(Step):
    """The sentence and the formula that the lesson has earned."""


class Question(Step):
    def __init__(self, prose: str, picture: Picture, options: Sequence[str]) -> None:
        super().__init__(prose, picture)
        self.options = options
        self.answer: int | None = None

    @property
    def may_go_on(self) -> bool:
        return self.answer is not None

    def reply(self, right_answer: int) -> str:
        """How the next step begins."""
        if self.answer == right_answer:
            return "Right."
        return "Not quite."


class Dial:
    def __init__(self, label: str, stops: Sequence[float], start: float) -> None:
        self.label = label
        self.stops = stops
        self.value: Any = start

    def turn(self, steps: int) -> None:
        position = self.stops.index(self.value) + steps
        self.value = self.stops[min(max(position, 0), len(self.stops) - 1)]


class Experiment(Step):
    """Its words and its picture follow its dials: both are called with the dials' values."""

    def __init__(self, prose: Callable[..., str], picture: Callable[..., Picture], *dials: Dial) -> None:
        self._prose_for = prose
        self._picture_for = picture
        self.dials = dials
        self.chosen = 0

    @property
    def prose(self) -> str:
        return self._prose_for(*(dial.value for dial in self.dials))

    def draw(self, width: int, height: int, frame: int = SPIN_FRAMES) -> list[Line]:
        return self._picture_for(*(dial.value for dial in self.dials))(width, height)


class Practice(Step):
    """A real game, which is never saved and so stays out of the record."""

    def __init__(
        self,
        prose: Callable[[Game], str],
        picture: BoardPicture,
        settings: Settings,
        show: Show = "blind",
        show_after: Show = "blind",
        open_ended: bool = False,
    ) -> None:
        """An `open_ended` one may be left before its last round."""
        self._prose_for = prose
        self._board = picture
        self._show = show
        self._show_after = show_after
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

    def draw(self, width: int, height: int, frame: int = SPIN_FRAMES) -> list[Line]:
        state = BoardState(self.selected if self.may_pull else None, frame)
        show = self._show_after if self.live.finished else self._show
        return self._board(view_of(self.game, show), (width, height), state)

    @property
    def may_pull(self) -> bool:
        return not self.live.finished and not self.is_closed

    @property
    def may_go_on(self) -> bool:
        return self.open_ended or self.live.finished

    def pull(self, machine: int) -> None:
        if self.may_pull and machine < self.live.settings.arms:
            self.live.pull(machine, show=self._show)
            self.selected = machine

    def finish(self) -> None:
        while self.may_pull:
            self.live.pull(self.selected, FINISH, self._show)


Steps: TypeAlias = Iterator[Step]
