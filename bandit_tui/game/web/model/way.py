"""The way through a game on the web page: from a table's machines to its result, and on to the next or to the end."""

from typing import Literal, TypeAlias

from bandit_tui.game.web.model.scene import Action, Button
from bandit_tui.storage.session import Session

# A table's machines, its result, the result of the whole game, and what lies behind a table's result.
GamePlace: TypeAlias = Literal["board", "table", "whole", "review", "long run", "many games"]


class GoTo(Action, frozen=True):
    game: str
    place: GamePlace
    table: int = 0  # from 0
    at: int | None = None  # in a review, the moves before the one on show; None for the costliest

    @property
    def is_after_a_table(self) -> bool:
        return self.place not in ("board", "whole")

    def leaves_the_table_of(self, session: Session) -> bool:
        """Tell whether this asks for the next table of a set, and that may be begun."""
        is_the_next = self.place == "board" and self.table == len(session.earlier) + 1
        return is_the_next and session.game.finished and not session.is_over


def the_board(game: str, session: Session) -> GoTo:
    return GoTo(game, "board", len(session.earlier))


def open_place(wanted: GoTo, session: Session, is_over: bool, shows_results: bool) -> GoTo:
    """Return the place that is wanted or, if that is not open, where the game stands. Play may be over early."""
    if shows_results and wanted.is_after_a_table and 0 <= wanted.table <= len(session.earlier):
        game = session.table(wanted.table).game
        if game.finished or (is_over and game.played):
            return wanted
    shows_the_last_move = session.is_over and wanted.place == "board"
    return GoTo(wanted.game, "whole") if is_over and not shows_the_last_move else the_board(wanted.game, session)


def way_to(here: GoTo, session: Session, is_over: bool) -> list[GoTo]:
    """Return the places that lead down to this one, from the game's machines or from its result."""
    if not here.is_after_a_table:
        return [here]
    way = [GoTo(here.game, "whole") if is_over else the_board(here.game, session)]
    if session.header.set:
        way.append(GoTo(here.game, "table", here.table))
    if here.place == "many games":
        way.append(GoTo(here.game, "long run", here.table))
    return way if here.place == "table" else [*way, here]


def on_from_the_board(session: Session, game: str, shows_results: bool) -> Button:
    """Return the button that appears once a table's last move is made."""
    if session.header.set and shows_results:
        return Button("See this table's result", GoTo(game, "table", len(session.earlier)), is_main=True)
    if session.header.is_last_table:
        return Button("See the result" if shows_results else "Finish", GoTo(game, "whole"), is_main=True)
    return _to_the_board(session, game)


def on_from_a_result(session: Session, game: str, is_over: bool) -> list[Button]:
    """Return the button under a table's result, which a game by itself does not have."""
    if not session.header.set:
        return []
    if is_over:
        return [Button("See the whole result", GoTo(game, "whole"), is_main=True)]
    return [_to_the_board(session, game)]


def _to_the_board(session: Session, game: str) -> Button:
    is_under_way = session.game.played and not session.game.finished
    table = len(session.earlier) + session.game.finished
    return Button("Back to the game" if is_under_way else "Next table", GoTo(game, "board", table), is_main=True)
