"""The game that a visitor has open: its moves, and its way from table to table."""

from collections import deque
from collections.abc import Iterator

from msgspec.structs import replace

from bandit_tui.features.site import scenes, words
from bandit_tui.features.site.model.link import between_slashes, link_to_a_game_like, link_to_the_same_game
from bandit_tui.features.site.model.store import BrowserStore, career_in
from bandit_tui.features.site.scenes import AskToDownload, Browse, DealGame, OpenGame, PlayAgain
from bandit_tui.game.long_run.model import ManyGames, games_like, goes_on
from bandit_tui.game.review.model.verdict import TableVerdict, Verdict, judge_table
from bandit_tui.game.session.game_session import GameSession
from bandit_tui.game.web.model.board import GoTo, MakeMove, board_scene, on_from_a_result, open_place, way_to
from bandit_tui.game.web.model.result import review_at, set_scene, table_scene
from bandit_tui.game.web.model.scene import Button, Choice, ChoiceList, Part, Scene, Shareable, prose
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
        self._has_just_moved = False
        self._wanted = GoTo(name, "whole" if self.session.is_over else "board")
        self.listed_at: int | None = None  # the start of the page of games from which it was opened

    @property
    def session(self) -> Session:
        return self._game.session if isinstance(self._game, GameSession) else self._game

    @property
    def file(self) -> str | None:
        """Its name in the store, which it gets with its first move."""
        return None if self.session.path is None else str(self.session.path)

    @property
    def bookmarks(self) -> list[OpenGame]:
        """The places from the game's machines or its result down to the one on show. A game with no move has none."""
        if self.file is None:
            return []
        session = self.session
        bookmark = OpenGame(self.file, listed_at=self.listed_at)
        if self._here.is_after_a_table:
            way = way_to(self._here, session, session.is_over)
            return [replace(bookmark, place=each.place, table=each.table, at=each.at) for each in way]
        if session.game.finished and not (session.is_over or session.header.is_quiet):
            return [replace(bookmark, place="table", table=len(session.earlier))]  # a reload would go on to the next
        return [bookmark]

    def go_to(self, bookmark: OpenGame) -> None:
        """Go to a bookmark's place or, if it has none, to where the game stands."""
        self.listed_at = bookmark.listed_at
        place = bookmark.place or ("whole" if self.session.is_over else "board")
        self._wanted = GoTo(self._name, place, bookmark.table, bookmark.at)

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
                self._has_just_moved = True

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
            self._verdicts[table] = judge_table(self.session.table(table))
        return replace(self._verdicts[table], session=self.session.table(table))  # whose set may have ended since

    # Scenes

    @property
    def _here(self) -> GoTo:
        session = self.session
        shows_results = session.is_over or not session.header.is_quiet
        return open_place(self._wanted, session, session.is_over, shows_results)

    def scene(self, address: str) -> Scene:
        scene = self._scene(address)
        if self.file is None or not self._store.stored(self.file).is_a_guest:
            return scene
        whose = prose(Span(words.about_a_guests_game(self.session.header.player), "gold"))
        steps = [replace(step, parts=[whose, *step.parts]) for step in scene.lead_up]
        return replace(scene, parts=[whose, *scene.parts], lead_up=steps)

    def _scene(self, address: str) -> Scene:
        session = self.session
        here = self._here
        if here.is_after_a_table:
            return self._after_a_table(here)
        if here.place == "board" and isinstance(self._game, GameSession):
            shows_results = not session.header.is_quiet
            scene = board_scene(session, self._game.view, self._name, shows_results, self._has_just_moved)
            self._has_just_moved = False
            notices: list[Part] = [prose(Span(self._game.notice, "gold"))] if self._game.notice else []
            return replace(scene, parts=[*notices, *scene.parts])
        return self._result(here, address)

    def _after_a_table(self, here: GoTo) -> Scene:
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

    def _result(self, here: GoTo, address: str) -> Scene:
        session = self.session
        verdict = Verdict(session, tuple(self._verdict(table) for table in range(len(session.tables))))
        header = session.header
        file = str(session.path)
        stored = self._store.stored(file)
        scene = set_scene(verdict, self._name) if header.set else table_scene(verdict.tables[0], here)
        if verdict.score is not None:
            self._store.keep_score(file, verdict.score)
        career = career_in(self._store, ratings=2)
        after: list[Part] = []
        next_game: Browse | DealGame = DealGame(link_to_a_game_like(stored.link or ""))
        if header.was_begun_as_rated and not stored.is_a_guest:
            rating = scenes.rating_parts(career, verdict, address)
            scene = replace(scene, parts=[*scene.parts[:-1], *rating, scene.parts[-1]])  # above the list of tables
            next_game = Browse("rated")
        elif stored.link is not None and not header.retry_of:
            link = between_slashes(link_to_the_same_game(stored.link, header))
            after.append(Shareable("Pass this game on as a challenge", f"{words.challenge(verdict)}\n{address}#{link}"))
        choices = [Choice(Button("Download", AskToDownload(file)), [dim("To hand in, or to open in the terminal.")])]
        if not header.set:
            choices.append(Choice(Button("Play it again", PlayAgain(file)), [dim(_ABOUT_A_RETRY)]))
        onward = scenes.onward_buttons(scene.buttons, career, next_game)
        if not any(button.action == Browse("daily") for button in onward):
            choices += scenes.daily_if_it_waits(career)
        return replace(scene, panels=[ChoiceList(choices), *scene.panels, *after], buttons=onward)
