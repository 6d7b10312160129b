"""The one table that says what opens each place.

A route names its code as text, which is imported when the place is first opened. So start-up does not grow with the
number of screens.
"""

import pkgutil
from typing import Any

import msgspec

from bandit_tui.kit.ui.keys import HOME, RATED, RATING
from bandit_tui.kit.ui.requests import Place


class Route(msgspec.Struct, frozen=True):
    """How a place is opened, and how the menu lists it."""

    opener: str  # a screen's class, or a function that returns a screen or a request
    needs: tuple[str, ...] = ()  # attributes of the app, which it is given by name
    menu_title: str = ""  # empty for a place that is reached only from another
    about: str = ""

    def open(self, *arguments: object, **from_the_app: object) -> Any:
        return pkgutil.resolve_name(f"bandit_tui.{self.opener}")(*arguments, **from_the_app)


ROUTES = {
    Place.HOME: Route("app.home.screen:go_home", ("game",), "Home", HOME.tooltip),
    Place.DAILY: Route(
        "features.daily.screens:play_the_daily",
        ("player", "game"),
        "Daily",
        "Play today's rated game, the same for everyone.",
    ),
    Place.RATED_GAME: Route("features.daily.screens:play_rated", ("player", "game"), RATED.description, RATED.tooltip),
    Place.RATING: Route("features.daily.screens:RatingScreen", (), RATING.description, RATING.tooltip),
    Place.PUZZLES: Route(
        "features.puzzles.screen:PuzzlesScreen", (), "Puzzles", "Solve five positions, with one choice each."
    ),
    Place.NEW_GAME: Route("game.play.offers_screen:NewGameScreen", ("last_game",)),
    Place.TOUGHEST_RIVAL: Route("game.play.offers_screen:play_the_toughest_rival"),
    Place.SCENARIOS: Route("game.play.offers_screen:ScenariosScreen"),
    Place.OWN_GAME: Route("game.play.form_screen:FormScreen", ("last_game",)),
    Place.YOUR_GAMES: Route("features.history.screen:SessionsScreen"),
    Place.COURSE: Route("features.course.screens:CourseScreen"),
    Place.LESSON: Route("features.course.screens:LessonScreen"),
    Place.SUMMARY: Route("features.course.screens:SummaryScreen", (), "Summary", "Read every definition and result."),
    Place.LONG_RUN: Route("game.long_run.screen:LongRunScreen"),
    Place.LAB: Route("features.lab.screen:open_lab", ("speaks_of_rewards",)),
    Place.PROOF: Route("features.proof.screen:ProofScreen", (), "Proof", "See UCB's regret bound, and why it holds."),
}
