"""The game that a visitor has open: its moves, and its way from table to table."""

from functools import partial

from msgspec.structs import replace

from bandit_tui.features.daily.model.career import Career, career_of
from bandit_tui.features.site import scenes, words
from bandit_tui.features.site.model.actions import AskToDownload, OpenGame, PlayAgain, ReplayAt
from bandit_tui.features.site.model.link import link_to_the_same_game
from bandit_tui.features.site.model.store import BrowserStore
from bandit_tui.game.review.model.verdict import Verdict, judge
from bandit_tui.game.session.game_session import GameSession
from bandit_tui.game.web.model.board import MakeMove, board_scene
from bandit_tui.game.web.model.result import set_scene, table_scene
from bandit_tui.game.web.model.scene import Button, Choice, ChoiceList, Part, Scene, Shareable, prose
from bandit_tui.game.web.model.way import GoTo, on_from_a_result, on_from_the_board
from bandit_tui.kit.text import Span, dim
from bandit_tui.storage.session import Session


class HeldGame:
    def __init__(self, game: GameSession | Session, store: BrowserStore, name: str) -> None:
        """Hold a game in play, or a finished one. `name` tells its actions from those of a game that was left."""
        self._game = game
        self._store = store
        self._name = name
        self.show_table(None)
        self._verdicts: dict[int | None, Verdict] = {}  # by table, and under None that on the whole game

    @property
    def session(self) -> Session:
        return self._game.session if isinstance(self._game, GameSession) else self._game

    @property
    def file(self) -> str | None:
        """Its name in the store, which it gets with its first move."""
        return None if self.session.path is None else str(self.session.path)

    @property
    def bookmark(self) -> OpenGame | None:
        if self.file is None:
            return None
        is_between_tables = self.session.game.finished and not (self.session.is_over or self.session.header.is_quiet)
        table = self._table_wanted()
        return OpenGame(self.file, len(self.session.earlier) if table is None and is_between_tables else table)

    def show_table(self, table: int | None) -> None:
        """Go to a table's result or, with None, to where the game stands."""
        usual = GoTo(self._name, "whole" if self.session.is_over else "board")
        self._wanted = usual if table is None else GoTo(self._name, "table", table)

    def act(self, action: MakeMove | GoTo) -> None:
        game = self._game
        if action.game != self._name:
            return
        if isinstance(action, GoTo):
            if isinstance(game, GameSession) and action.leaves_the_table_of(game.session):
                game.go_to_next_table()
            self._wanted = action
        elif isinstance(game, GameSession) and action.is_next_in(game.session):
            if action.to_the_end:
                game.finish(action.machine)
            else:
                game.pull(action.machine)

    def use_spare_time(self) -> None:
        """Do now, while the player thinks, what the next tap would have to wait for."""
        session = self.session
        if isinstance(self._game, GameSession) and not session.game.finished and session.game.settings.stakes:
            self._game.live.work_the_rival_out()
        elif session.game.finished and not session.header.is_quiet and self._wanted.place == "board":
            self.verdict(len(session.earlier) if session.header.set else None)

    def verdict(self, table: int | None) -> Verdict:
        """Return the verdict on a finished table or, for None, on the whole of a game that is over."""
        if table not in self._verdicts:
            session = self.session
            self._verdicts[table] = judge(session if table is None else replace(session.tables[table], earlier=()))
        return self._verdicts[table]

    # Scenes

    def _table_wanted(self) -> int | None:
        """Return the table whose result was asked for, if that may be shown."""
        tables = self.session.tables
        place = self._wanted.table
        is_shown = 0 <= place < len(tables) and tables[place].game.finished and not tables[place].hides_means
        return place if self._wanted.place == "table" and is_shown and self.session.header.set else None

    def scene(self, address: str) -> Scene:
        session = self.session
        if (table := self._table_wanted()) is not None:
            scene = table_scene(self.verdict(table), f"{self._name} result {table}")
            return replace(scene, buttons=on_from_a_result(session, self._name, session.is_over))
        if isinstance(self._game, GameSession) and not (session.is_over and self._wanted.place != "board"):
            onward = on_from_the_board(session, self._name, shows_each_result=not session.header.is_quiet)
            scene = board_scene(session, self._game.view(), self._name, onward)
            notices: list[Part] = [prose(Span(self._game.notice, "gold"))] if self._game.notice else []
            return replace(scene, parts=[*notices, *scene.parts])
        return self._result(address)

    def _result(self, address: str) -> Scene:
        verdict = self.verdict(None)
        header = verdict.session.header
        file = str(verdict.session.path)
        stored = self._store.stored(file)
        key = f"{self._name} result"
        scene = set_scene(verdict, key, partial(GoTo, self._name, "table")) if header.set else table_scene(verdict, key)
        after: list[Part] = []
        if verdict.set_score is not None:
            self._store.keep_score(file, verdict.set_score)
        if header.was_begun_as_rated and not stored.is_a_guest:
            rating = scenes.rating_parts(career_in(self._store, ratings=2), verdict, address)
            scene = replace(scene, parts=[*scene.parts[:-1], *rating, scene.parts[-1]])  # above the list of tables
        elif stored.link is not None:
            text = f"{words.challenge(verdict)}\n{address}#{link_to_the_same_game(stored.link, header)}"
            after.append(Shareable("Pass this game on as a challenge", text))
        if not header.set:
            again = Button("Play it again", PlayAgain(file))
            after.append(
                ChoiceList([Choice(again, [dim("The same machines and luck. It is marked as a second try.")])])
            )
        buttons = [Button("Replay", ReplayAt(file)), Button("Download", AskToDownload(file))]
        return replace(scene, panels=[*scene.panels, *after], buttons=buttons)


def career_in(store: BrowserStore, ratings: int = 1) -> Career:
    """Work out where the visitor stands, and store each score that had to be worked out for that."""
    career = career_of(store.history(), ratings=ratings, store=store, known_scores=store.known_scores())
    for game in career.latest:
        store.keep_score(game.summary.file, game.score)
    return career
