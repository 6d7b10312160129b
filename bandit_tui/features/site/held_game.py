"""The game that a visitor has open: its moves, and its way from table to table."""

from collections import deque
from collections.abc import Iterator

from msgspec.structs import replace

from bandit_tui.features.daily.model.career import Career, career_of
from bandit_tui.features.site import scenes, words
from bandit_tui.features.site.model.actions import AskToDownload, OpenGame, PlayAgain
from bandit_tui.features.site.model.link import link_to_the_same_game
from bandit_tui.features.site.model.store import BrowserStore
from bandit_tui.game.long_run.model import ManyGames, games_like, goes_on
from bandit_tui.game.review.model.verdict import TableVerdict, Verdict, judge_table
from bandit_tui.game.session.game_session import GameSession
from bandit_tui.game.web.model.board import MakeMove, board_scene
from bandit_tui.game.web.model.result import review_at, set_scene, table_scene
from bandit_tui.game.web.model.scene import Button, Choice, ChoiceList, Part, Scene, Shareable, prose
from bandit_tui.game.web.model.way import GoTo, on_from_a_result, on_from_the_board
from bandit_tui.kit.text import Span, dim
from bandit_tui.storage.session import Session

_ABOUT_A_RETRY = "The same machines and luck. It is marked as a second try."


class HeldGame:
    def __init__(self, game: GameSession | Session, store: BrowserStore, name: str) -> None:
        """Hold a game in play, or a finished one. `name` tells its actions from those of a game that was left."""
        self._game = game
        self._store = store
        self._name = name
        self._verdicts: dict[int, TableVerdict] = {}  # by table
        self._many_games: Iterator[ManyGames] | None = None
        self.go_to(None)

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
        wanted = self._wanted
        if self._shows_a_table:
            return OpenGame(self.file, wanted.place, wanted.table, wanted.at)
        if self.session.game.finished and not (self.session.is_over or self.session.header.is_quiet):
            return OpenGame(self.file, "table", len(self.session.earlier))
        return OpenGame(self.file)

    def go_to(self, bookmark: OpenGame | None) -> None:
        """Go to a bookmark's place or, without one, to where the game stands."""
        self._wanted = GoTo(self._name, "whole" if self.session.is_over else "board")
        if bookmark and bookmark.place:
            self._wanted = GoTo(self._name, bookmark.place, bookmark.table, bookmark.at)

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

    def use_spare_time(self) -> bool:
        """Do some of what the next tap would have to wait for, and tell whether more is left."""
        session = self.session
        if isinstance(self._game, GameSession) and not session.game.finished and session.game.settings.stakes:
            self._game.live.work_the_rival_out()
        elif session.game.finished and not session.header.is_quiet and self._wanted.place == "board":
            self._verdict(len(session.earlier))
        elif self._wanted.place == "long run" and goes_on(session):
            self._many_games = self._many_games or games_like(session.game)
            return next(self._many_games, None) is not None
        return False

    def _verdict(self, table: int) -> TableVerdict:
        if table not in self._verdicts:
            self._verdicts[table] = judge_table(self.session.tables[table])
        return replace(self._verdicts[table], session=self.session.tables[table])  # whose set may have ended since

    # Scenes

    @property
    def _shows_a_table(self) -> bool:
        """Whether a table's result, or a place behind it, was asked for and may be shown."""
        tables = self.session.tables
        place = self._wanted.table
        is_open = 0 <= place < len(tables) and tables[place].game.finished and not tables[place].hides_means
        return is_open and self._wanted.is_after_a_table

    def scene(self, address: str) -> Scene:
        session = self.session
        if self._shows_a_table:
            return self._after_a_table()
        if isinstance(self._game, GameSession) and not (session.is_over and self._wanted.place != "board"):
            onward = on_from_the_board(session, self._name, shows_each_result=not session.header.is_quiet)
            scene = board_scene(session, self._game.view(), self._name, onward)
            notices: list[Part] = [prose(Span(self._game.notice, "gold"))] if self._game.notice else []
            return replace(scene, parts=[*notices, *scene.parts])
        return self._result(address)

    def _after_a_table(self) -> Scene:
        here = self._wanted
        session = self.session
        verdict = self._verdict(here.table)
        if here.place == "many games" and self._many_games:
            deque(self._many_games, maxlen=0)  # what spare time has begun is not begun again
        scene = table_scene(verdict, here)
        choices = []
        if here.place == "many games":
            choices = scenes.after_the_long_run()
        elif here.place == "review" and not session.header.set:
            kept = review_at(verdict, here.at).played
            retry = Button("Retry from here", PlayAgain(str(session.path), kept))
            choices = [Choice(retry, [dim(_ABOUT_A_RETRY)])] if kept < session.game.played else []
        elif here.place == "table":
            scene = replace(scene, buttons=[*scene.buttons, *on_from_a_result(session, self._name, session.is_over)])
        return replace(scene, panels=[*scene.panels, ChoiceList(choices)]) if choices else scene

    def _result(self, address: str) -> Scene:
        session = self.session
        verdict = Verdict(session, tuple(self._verdict(table) for table in range(len(session.tables))))
        header = session.header
        file = str(session.path)
        stored = self._store.stored(file)
        scene = (
            set_scene(verdict, self._name) if header.set else table_scene(verdict.tables[0], GoTo(self._name, "whole"))
        )
        after: list[Part] = []
        if verdict.score is not None:
            self._store.keep_score(file, verdict.score)
        if header.was_begun_as_rated and not stored.is_a_guest:
            rating = scenes.rating_parts(career_in(self._store, ratings=2), verdict, address)
            scene = replace(scene, parts=[*scene.parts[:-1], *rating, scene.parts[-1]])  # above the list of tables
        elif stored.link is not None:
            text = f"{words.challenge(verdict)}\n{address}#{link_to_the_same_game(stored.link, header)}"
            after.append(Shareable("Pass this game on as a challenge", text))
        choices = [Choice(Button("Download", AskToDownload(file)), [dim("To hand in, or to open in the terminal.")])]
        if not header.set:
            choices.insert(0, Choice(Button("Play it again", PlayAgain(file)), [dim(_ABOUT_A_RETRY)]))
        return replace(scene, panels=[*scene.panels, *after, ChoiceList(choices)])


def career_in(store: BrowserStore, ratings: int = 1) -> Career:
    """Work out where the visitor stands, and store each score that had to be worked out for that."""
    career = career_of(store.history(), ratings=ratings, store=store, known_scores=store.known_scores())
    for game in career.latest:
        store.keep_score(game.summary.file, game.score)
    return career
