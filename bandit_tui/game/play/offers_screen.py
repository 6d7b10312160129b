"""A few good games to choose from, and the way to all the others."""

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from bandit_tui.game.play.model import Offer, against_the_toughest_rival, good_games, scenario_games
from bandit_tui.game.requests import NewGameRequested
from bandit_tui.game.session.live_game import NewGame
from bandit_tui.kit.layout import fit
from bandit_tui.kit.text import bold, dim, line
from bandit_tui.kit.ui.keys import LIST_KEYS, RATED
from bandit_tui.kit.ui.lists import ListPage
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.kit.ui.themes import content_of
from bandit_tui.kit.ui.widgets import Title

_TITLE_WIDTH = 17


class _OffersScreen(ListPage):
    BINDINGS = [
        Binding("enter", "choose", "Start", key_display="Enter", tooltip="Start the selected game. A click too."),
        *LIST_KEYS,
    ]

    def __init__(self) -> None:
        super().__init__(OptionList(compact=True, id="choices"))
        self._offered: list[NewGame | Place] = []

    def offer(self, option: Option, choice: NewGame | Place) -> None:
        self.choices.add_option(option)
        self._offered.append(choice)
        self.choices.highlighted = 0

    @on(OptionList.OptionSelected)
    def _start(self, selected: OptionList.OptionSelected) -> None:
        if self.is_active:  # a second click may have been on its way
            choice = self._offered[selected.option_index]
            self.request(Open(choice) if isinstance(choice, Place) else NewGameRequested(choice))


class NewGameScreen(_OffersScreen):
    def __init__(self, last_game: NewGame | None) -> None:
        super().__init__()
        self._last = last_game

    def compose_body(self) -> ComposeResult:
        yield Title("New game")
        yield self.choices

    def on_mount(self) -> None:
        offers = good_games()
        if self._last:
            settings = self._last.settings
            about = f"{settings.arms} machines, {settings.rounds:,} rounds, against {settings.rival_policy.title}"
            offers.insert(0, Offer("Like the last", about, self._last.dealt_again()))
        for offer in offers:
            self.offer(_in_one_line(offer.title, offer.about), offer.game)
        self.offer(_in_one_line(RATED.description, "four tables with stakes, for your rating"), Place.RATED_GAME)
        self.choices.add_option(None)
        self.offer(_in_one_line("More: scenarios", "six games that each teach one thing"), Place.SCENARIOS)
        self.offer(_in_one_line("More: your own", "any machines, rounds and rival"), Place.OWN_GAME)


class ScenariosScreen(_OffersScreen):
    def compose_body(self) -> ComposeResult:
        yield Title("Scenarios", dim("Each teaches one thing."))
        yield self.choices

    def on_mount(self) -> None:
        for offer in scenario_games():
            settings = offer.game.settings
            heading = line(bold(offer.title), dim(f"  {settings.arms} machines, {settings.rounds:,} rounds"))
            self.offer(Option(content_of(heading) + "\n" + content_of(offer.about)), offer.game)


def play_the_toughest_rival() -> NewGameRequested:
    return NewGameRequested(against_the_toughest_rival())


def _in_one_line(title: str, about: str) -> Option:
    return Option(content_of(line(fit(bold(title), _TITLE_WIDTH), about)))
