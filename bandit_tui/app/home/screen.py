"""Home: everything that there is to do, and where you stand in it."""

import dataclasses
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from bandit_tui.app.home import model as words
from bandit_tui.app.home.model import Home
from bandit_tui.features.course.model.syllabus import where_you_stand
from bandit_tui.features.daily.model import Career, read_career
from bandit_tui.features.daily.words import standing_line
from bandit_tui.features.puzzles.model.puzzle import Puzzle, own_puzzles
from bandit_tui.game.requests import ContinueRequested, ResumeRequested
from bandit_tui.game.session.game_session import GameSession
from bandit_tui.kit.layout import centred, fit, indent, wrap
from bandit_tui.kit.pixels import banner
from bandit_tui.kit.text import Line, Span, Text, bold, line
from bandit_tui.kit.ui.background import in_background
from bandit_tui.kit.ui.keys import LIST_KEYS, RATING
from bandit_tui.kit.ui.lists import ListPage
from bandit_tui.kit.ui.requests import Open, Place, Request, StartOver
from bandit_tui.kit.ui.themes import content_of
from bandit_tui.kit.ui.widgets import Sheet, Title
from bandit_tui.storage.history import summarize
from bandit_tui.storage.profile import load_profile

_TITLE_WIDTH = 14
_ROWS_FOR_A_BANNER = 18

# title: (the words beside it, where it leads)
_ROWS: dict[str, tuple[Callable[[Home], Text], Place | None]] = {
    "Continue": (words.about_continuing, None),
    "New game": (lambda _: "choose a game against UCB or another rival", Place.NEW_GAME),
    "Learn": (lambda home: home.next_lesson, Place.COURSE),
    "Daily": (words.about_the_daily, Place.DAILY),
    "Puzzles": (words.about_puzzles, Place.PUZZLES),
    "Your rating": (words.about_the_rating, Place.RATING),
    "Your games": (words.about_your_games, Place.YOUR_GAMES),
}


class HomeScreen(ListPage):
    """The home screen. It opens at once, and later fills in what takes reading the sessions folder."""

    SCOPED_CSS = False
    CSS = """
    HomeScreen {
        #column { height: 1fr; min-height: 12; align: center middle; }
        #column > * { max-width: 92; }
        #choices, #choices:focus {
            height: auto; min-height: 7; max-width: 92; margin: 0; padding: 1;
            text-wrap: nowrap; text-overflow: ellipsis;
        }
    }
    """
    BINDINGS = [
        Binding("enter", "choose", "Open", key_display="Enter", tooltip="Open the selected row. A click too."),
        *LIST_KEYS,
        dataclasses.replace(RATING, show=False),  # it has a row
    ]
    is_home = True

    def __init__(self, game: GameSession | None) -> None:
        super().__init__(OptionList(compact=True, id="choices"))
        self.home = Home(summarize(game.session) if game else None, next_lesson="")
        self._notice: str | None = None
        self._footnote = Sheet(self._draw_notice)

    def compose_body(self) -> ComposeResult:
        yield Title("bandit-tui")
        with Vertical(id="column"):
            yield Sheet(self._draw_banner)
            yield self.choices
            yield self._footnote

    def on_screen_resume(self) -> None:
        """Read where the person stands, also on coming back from a lesson or from puzzles."""
        profile = load_profile()
        self._notice = profile.notice or self._notice
        self._show(replace(self.home, next_lesson=where_you_stand(profile)))
        in_background(self, read_career, self._show_career)

    def on_screen_suspend(self) -> None:
        self.workers.cancel_node(self)

    def _show_career(self, career: Career) -> None:
        self._show(replace(self.home, career=career))
        self.query_one(Title).set_remark(standing_line(career))
        if self.is_active:
            in_background(self, partial(own_puzzles, career.history), self._show_puzzles)

    def _show_puzzles(self, waiting: list[Puzzle]) -> None:
        self._show(replace(self.home, own_puzzles=len(waiting)))

    def _show(self, home: Home) -> None:
        titles = [title for title in _ROWS if title != "Continue" or home.to_continue]
        selected = self.choices.options[self.choices.highlighted].id if self.choices.highlighted else None
        self.home = home
        self.choices.set_options(
            Option(content_of(line(fit(bold(title), _TITLE_WIDTH), _ROWS[title][0](home))), id=title)
            for title in titles
        )
        # Unless the person has moved down, the first row stays selected when a game to continue is found.
        self.choices.highlighted = titles.index(selected) if selected in titles else 0
        self._footnote.redraw()

    def _draw_banner(self, width: int, height: int) -> list[Line]:
        if height < _ROWS_FOR_A_BANNER:
            return []
        return centred([Span(row, "gold") for row in banner("BANDIT")], width)

    def _draw_notice(self, width: int, _height: int) -> list[Line]:
        return indent(wrap(Span(self._notice, "warn"), width - 4), 2) if self._notice else []

    @on(OptionList.OptionSelected)
    def _open(self, selected: OptionList.OptionSelected) -> None:
        if not self.is_active:  # a second click may have been on its way
            return
        _, place = _ROWS[str(selected.option_id)]
        game = self.home.to_continue
        if place:
            self.request(Open(place))
        elif game:
            self.request(ContinueRequested() if game is self.home.held else ResumeRequested(Path(game.file)))

    def action_rating(self) -> None:
        self.request(Open(Place.RATING))


def go_home(game: GameSession | None) -> Request:
    return StartOver(HomeScreen(game))
