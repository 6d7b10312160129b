"""The screen that runs a finished game on, and then a thousand like it."""

import time
from functools import partial

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding

from bandit_tui.core.game import Game
from bandit_tui.game.long_run import views, words
from bandit_tui.game.long_run.model import LongRun, ManyGames, games_like, long_rounds, play_on
from bandit_tui.kit.layout import indent, padded, paragraphs
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.playback import TICK
from bandit_tui.kit.text import Line, Text, button, dim, joined
from bandit_tui.kit.ui.background import in_background, in_instalments
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.kit.ui.widgets import Title

_SECONDS = 4  # in which a chart draws back to the last round
_WIDEST_PROSE = 120
_ROWS_FOR_AN_ANSWER = 4  # kept while the rounds run, so that the chart holds its size
_WHY_UCB_WORKS = 8  # the lesson
_ONWARD = {
    "Toughest rival": partial(Open, Place.TOUGHEST_RIVAL),
    "Today's daily": partial(Open, Place.DAILY),
    "Why UCB works": partial(Open, Place.LESSON, _WHY_UCB_WORKS),
}


class LongRunScreen(Page):
    BINDINGS = [
        Binding("enter,space", "go_on", "Go on", key_display="Enter", tooltip="Skip to the last round, or go on."),
        Binding("tab", "next_view", "View", key_display="Tab", tooltip="Show this game, or a thousand like it."),
        *(Binding(str(place + 1), f"leave({place})", label, show=False) for place, label in enumerate(_ONWARD)),
    ]

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.game = game
        self.notation = Notation.of(game.settings)
        self.rounds = long_rounds(game.settings)
        self.long_run: LongRun | None = None
        self.many_games: ManyGames | None = None
        self.shows_many = False
        self.picture = Canvas(self._draw_page, id="picture")
        self._began = time.monotonic()

    def compose_body(self) -> ComposeResult:
        yield Title("The long run")
        yield self.picture

    def on_mount(self) -> None:
        self._clock = self.set_interval(TICK, self._show)
        in_background(self, lambda _progress: play_on(self.game), self._take_this_game)

    def _take_this_game(self, long_run: LongRun) -> None:
        self.long_run = long_run
        self._start()
        self._play_many_games()

    @work(thread=True)
    def _play_many_games(self) -> None:
        for so_far, _ in in_instalments(games_like(self.game), _SECONDS / 20):
            self.call_later(partial(self._take_many_games, so_far[-1]))

    def _take_many_games(self, many_games: ManyGames) -> None:
        self.many_games = many_games
        self._show()

    # The rounds

    def _start(self) -> None:
        self._began = time.monotonic() - (_SECONDS if self.app.animation_level == "none" else 0)
        self._clock.resume()
        self._show()

    @property
    def t(self) -> int:
        """The last round on the chart. It grows by the same factor in every second, as far as it has been played."""
        share = min((time.monotonic() - self._began) / _SECONDS, 1)
        wanted = round(self.game.played * (self.rounds / self.game.played) ** share)
        played = self.many_games if self.shows_many else self.long_run
        return min(wanted, played.curves.played if played else 0)

    def _show(self) -> None:
        t = self.t
        if t == self.rounds:
            self._clock.pause()
        self.query_one(Title).set_remark(dim(f"round {t:,} of {self.rounds:,}"))
        self.picture.redraw()
        self.key_bar.redraw()

    def _draw_page(self, width: int, height: int) -> list[Line]:
        width -= 2
        t = self.t
        about = words.about_many_games if self.shows_many else words.about_this_game
        question = paragraphs([about(self.game)], min(width, _WIDEST_PROSE))
        answer = paragraphs(self._answer() if t == self.rounds else [], min(width, _WIDEST_PROSE))
        onward = paragraphs([self._onward() if t == self.rounds else " "], width)
        below = [*padded(answer, max(len(answer), _ROWS_FOR_AN_ANSWER)), *onward]
        room = height - len(question) - len(below) - 2
        picture = [[dim("Playing…")]]
        if self.shows_many and self.many_games:
            picture = views.many_games_picture(self.many_games, t, self.notation, width, room)
        elif self.long_run and not self.shows_many:
            picture = views.chart(words.figure_of_this_game(self.long_run, t), self.notation, width, room)
        return indent([*question, [], *padded(picture, room), [], *below])

    def _answer(self) -> list[Text]:
        if self.shows_many:
            assert self.many_games
            return words.answer_for_many_games(self.many_games, self.notation)
        assert self.long_run
        return words.answer_for_this_game(self.long_run)

    def _onward(self) -> Line:
        if self.shows_many:
            return joined((button(str(number), label) for number, label in enumerate(_ONWARD, 1)), "    ")
        return button("Enter", words.ON_TO_MANY_GAMES, "enter")

    # Keys

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "go_on":
            return self.t < self.rounds or not self.shows_many
        return action != "leave" or self.shows_many

    def action_go_on(self) -> None:
        if self.t < self.rounds:
            self._began -= _SECONDS
            self._show()
        else:
            self.action_next_view()

    def action_next_view(self) -> None:
        self.shows_many = not self.shows_many
        self._start()

    def action_leave(self, place: int) -> None:
        self.request(list(_ONWARD.values())[place]())
