"""One tab of the site: which screen it shows, and what each action does. The page's worker calls `answer`."""

from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bandit_tui.core import clock
from bandit_tui.core.errors import BanditError, FileError
from bandit_tui.core.text import folded
from bandit_tui.features.daily.model import daily_game, rated_game
from bandit_tui.features.puzzles.model.puzzle import SET_SIZE, PuzzleRun, deal_run, own_puzzles
from bandit_tui.features.site import files, scenes, words
from bandit_tui.features.site.held_game import HeldGame
from bandit_tui.features.site.model.link import between_slashes, without_litter
from bandit_tui.features.site.model.store import BrowserStore, career_in, game_left_at, is_spoiler, named_game
from bandit_tui.features.site.scenes import (
    AnswerPuzzle,
    Arrive,
    AskToDownload,
    AtPuzzles,
    Bookmark,
    Browse,
    DealGame,
    DeleteGames,
    DownloadAll,
    DownloadGame,
    LookAgain,
    OpenFile,
    OpenGame,
    PlayAgain,
    SiteAction,
)
from bandit_tui.game.session.game_session import GameSession, Player
from bandit_tui.game.session.live_game import NewGame
from bandit_tui.game.web.model.board import GoTo, MakeMove
from bandit_tui.game.web.model.scene import Action, Button, Scene, prose
from bandit_tui.kit.text import Span
from bandit_tui.storage.session import Session

_MENU = Browse("menu")
_DAILY = Browse("daily")
_PUZZLES = Browse("puzzles")
_PLACES = {"menu": _MENU, "daily": _DAILY, "puzzles": _PUZZLES, "games": Browse("games")}  # that a link can name
_PLAYER = "player"  # until a download asks for a name
_GAMES_SEARCHED_FOR_PUZZLES = 3  # a browser judges a game in about half a second


class Asked(msgspec.Struct, frozen=True):
    action: SiteAction
    records: dict[str, str | None] | None = None  # all that the browser holds, unless nothing has changed


class Reply(msgspec.Struct, frozen=True):
    scene: Scene
    changed: dict[str, str | None]  # the records to store or to delete
    download: files.Download | None


class Visit:
    def __init__(self, wheel: str = "") -> None:
        """Take the name of the file on the site from which the terminal game can be installed."""
        self._wheel = wheel
        self._address = ""
        self._store = BrowserStore()
        self._player = Player(_PLAYER, store=self._store)
        self._held: HeldGame | None = None
        self._games_held = 0
        self._opened_by: Bookmark = _MENU  # the action that led to the held game
        self._screen: Browse | AskToDownload | Scene | None = _MENU  # None is the held game
        self._puzzles = PuzzleRun([])
        self._lacks_own_puzzles = False
        # What the action in hand has to tell or to give.
        self._download: files.Download | None = None
        self._news = ""
        self._alert = ""

    def answer(self, request: str) -> str:
        """Take an action and the browser's records as JSON, and return the next scene and what to store."""
        asked = msgspec.json.decode(request, type=Asked)
        self._download = None
        self._news = self._alert = ""
        try:
            if asked.records is not None:
                self._catch_up_with(self._store.take_in(asked.records))
            self._act(asked.action)
        except BanditError as error:
            self._alert = words.trouble(error)
        try:
            scene = self._framed(self._scene())
        except FileError as error:
            self._alert = words.trouble(error)
            self._screen = _MENU
            scene = self._framed(self._scene())
        reply = Reply(scene, self._store.changed, self._download)
        self._store.changed = {}
        return msgspec.json.encode(reply).decode()

    def use_spare_time(self) -> bool:
        """Do some slow work while the visitor reads the scene that was just sent, and tell whether more is left."""
        if self._screen is None and self._held:
            return self._held.use_spare_time()
        if self._screen == _PUZZLES and self._lacks_own_puzzles:
            self._lacks_own_puzzles = False
            asked = self._store.preferences.own_puzzles
            own = own_puzzles(self._store.history(), store=self._store, asked=asked, games=_GAMES_SEARCHED_FOR_PUZZLES)
            self._puzzles.take_in(own)
        return False

    def _catch_up_with(self, news: set[str]) -> None:
        """Follow another tab that has played on in the held game, has deleted it, or has begun it."""
        held = self._held
        if held is None or not news:
            return
        screen = self._screen
        if held.file in news:
            self._let_go()
            if not self._store.has(str(held.file)):
                return
            self._open(held.bookmarks[-1])
        elif held.file is None and screen is None:
            if isinstance(self._opened_by, Browse):
                self._browse(self._opened_by)
            elif isinstance(self._opened_by, DealGame) and self._opened_by.link:
                self._follow_a_game_begun_by(self._opened_by.link)
        self._screen = screen

    def _follow_a_game_begun_by(self, link: str) -> None:
        begun = game_left_at(link, self._store) or named_game(link, self._store)
        if isinstance(begun, str):
            self._open(OpenGame(begun))

    # Actions

    def _act(self, action: SiteAction) -> None:
        match action:
            case Arrive():
                self._arrive(action)
            case MakeMove() | GoTo() if self._held and self._screen is None:
                self._held.act(action)
            case LookAgain() if self._shows_an_old_daily_that_was_not_begun:
                self._browse(_DAILY)
            case Browse():
                self._browse(action)
            case DealGame(link):
                self._deal(link)
            case OpenGame():
                self._open(action)
            case AtPuzzles(run):
                self._puzzles = run
                self._lacks_own_puzzles = not run.own
                self._screen = _PUZZLES
            case PlayAgain(file, kept):
                self._store.link_of_new_games = None  # which goes on leading to the first try
                self._hold(GameSession.retry(self._store.read(Path(file)), max(kept, 0), self._player), action)
            case AnswerPuzzle(place, machine) if place == self._puzzles.place:
                self._answer_puzzle(machine)
            case _:
                self._act_on_files(action)

    def _act_on_files(self, action: SiteAction) -> None:
        match action:
            case AskToDownload(file):
                listed_at = self._held.listed_at if self._held else None
                if self._open(OpenGame(file, listed_at=listed_at)).session.is_over:
                    self._screen = action
            case DownloadGame(file, typed):
                name = " ".join(typed.split())
                self._download = files.download_of_a_game(self._store.read(Path(file)), name)
                self._store.preferences = replace(self._store.preferences, name=name)
            case DownloadAll():
                self._download = files.download_of_all_games(self._store)
            case DeleteGames(file):
                self._let_go()
                self._store.delete(file)
            case OpenFile(is_own, name, content):
                self._let_go()  # it may be an earlier stage of a game in the file
                opened = files.open_file(self._store, name, content, is_own)
                if len(opened.games) == 1 and not opened.faults:
                    self._open(OpenGame(opened.games[0], listed_at=0))
                else:
                    self._news = words.games_opened(len(opened.games), name)
                    self._alert = words.files_left_out(opened.faults)
        if self._download:
            self._news = f"Your browser is saving {self._download.name}."

    def _arrive(self, arrival: Arrive) -> None:
        self._address = arrival.address
        with suppress(msgspec.DecodeError, BanditError):  # then the link leads the way
            self._act(msgspec.json.decode(arrival.bookmark, type=Bookmark))
            if arrival.link != "#daily" or self._link_to_the_screen() == "daily":  # and not to yesterday's
                return
        try:
            self._follow(without_litter(arrival.link))
        except BanditError as error:
            self._screen = scenes.bad_link_scene(words.trouble(error))

    def _follow(self, link: str) -> None:
        if folded(link) in _PLACES:
            self._browse(_PLACES[folded(link)])
        elif not link and any(game.result for game in self._store.history().sessions):
            self._browse(_MENU)  # where a player who returns finds their streak
        elif left := game_left_at(link, self._store):
            self._open(OpenGame(left))
        else:
            self._deal(link)

    def _browse(self, action: Browse) -> None:
        if action.place in ("daily", "rated"):
            self._store.link_of_new_games = None
            self._hold(daily_game(self._player) if action.place == "daily" else rated_game(self._player), action)
            return
        self._screen = action
        if action.place == "puzzles":
            self._puzzles = deal_run(None, SET_SIZE)
            self._lacks_own_puzzles = True

    @property
    def _shows_an_old_daily_that_was_not_begun(self) -> bool:
        if self._screen is not None or self._held is None or self._held.file is not None:
            return False
        return self._held.session.header.day not in (None, clock.today())

    def _deal(self, link: str) -> None:
        named = named_game(link, self._store)
        if not isinstance(named, NewGame):
            self._open(OpenGame(named))
            return
        self._store.link_of_new_games = link
        game = GameSession.new(named, self._player)
        game.notice = words.SEEN_BEFORE if named.retry_of else None
        self._hold(game, DealGame(link))

    def _hold(self, game: GameSession | Session, opened_by: Bookmark) -> HeldGame:
        self._games_held += 1
        self._held = HeldGame(game, self._store, f"game {self._games_held}")
        self._opened_by = opened_by
        self._screen = None
        return self._held

    def _let_go(self) -> None:
        self._held = None
        if not isinstance(self._screen, Browse):
            self._screen = _MENU

    def _open(self, place: OpenGame) -> HeldGame:
        held = self._held
        if held is None or held.file != place.file:
            if is_spoiler(place.file, self._store):
                raise BanditError(words.SPOILER)
            path = Path(place.file)
            session = self._store.read(path)
            held = self._hold(session if session.is_over else GameSession.resume(path, self._store), place)
        held.go_to(place)
        self._screen = None
        return held

    def _answer_puzzle(self, machine: int | None) -> None:
        if machine is None:
            self._puzzles.go_on()
        elif answer := self._puzzles.choose(machine):
            preferences = self._store.preferences
            asked = preferences.own_puzzles | {answer.key: answer.solved}
            self._store.preferences = replace(preferences, own_puzzles=asked)

    # Scenes

    def _scene(self) -> Scene:
        match self._screen:
            case Scene():
                return self._screen
            case None if self._held:
                return self._held.scene(self._address)
            case AskToDownload(file) if self._held:
                player = self._held.session.header.player
                name = self._store.preferences.name if player == _PLAYER else player
                is_a_second_try = "retried" in self._held.session.marks
                return scenes.download_scene(file, name, is_a_second_try, back=self._held.bookmarks[0])
            case Browse("games", start):
                return scenes.games_scene(self._store, start)
            case Browse("puzzles"):
                return scenes.puzzle_scene(self._puzzles)
        unfinished = [game for game in self._store.history().sessions if game.result is None]
        held_first = sorted(unfinished, key=lambda game: self._held is None or game.file != self._held.file)
        return scenes.menu_scene(career_in(self._store), next(iter(held_first), None), self._address + self._wheel)

    def _framed(self, scene: Scene) -> Scene:
        """Add what every screen has: the way to the menu, its place in the browser's history, and any message."""
        menu = None if self._screen == _MENU else Button("Menu", _MENU, shortcut="Escape")
        if self._news:
            scene = replace(scene, parts=[prose(Span(self._news, "good")), *scene.parts], announcement=self._news)
        lead_up = [replace(step, menu=menu) for step in scene.lead_up]
        link = self._link_to_the_screen()
        return replace(scene, menu=menu, alert=self._alert, lead_up=lead_up, trail=self._trail(), link=link)

    def _trail(self) -> list[Action]:
        screen = self._screen
        if isinstance(screen, Scene):
            return []
        if screen == _PUZZLES:
            return [_MENU, AtPuzzles(self._puzzles)]
        if isinstance(screen, Browse):
            return [_MENU] if screen == _MENU else [_MENU, screen]
        assert self._held
        trail: list[Action] = [_MENU]
        if self._held.listed_at is not None:
            trail.append(Browse("games", self._held.listed_at))
        trail += self._held.bookmarks or [self._opened_by]
        return [*trail, screen] if screen else trail

    def _link_to_the_screen(self) -> str | None:
        """Return the link that leads to what is on show, so that the address never names another game."""
        if isinstance(self._screen, Scene):
            return None
        if isinstance(self._screen, Browse):
            return self._screen.place
        assert self._held
        file = self._held.file
        stored = None if file is None else self._store.stored(file)
        if self._held.session.header.daily == clock.today() and not (stored and stored.is_a_guest):
            return "daily"
        return between_slashes((stored.link if stored else self._store.link_of_new_games) or "")
