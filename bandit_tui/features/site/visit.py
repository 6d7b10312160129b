"""One tab of the site: which screen it shows, and what each action does. The page's worker calls `answer`."""

from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bandit_tui.core import clock
from bandit_tui.core.errors import BanditError
from bandit_tui.core.text import check_name, folded, printable
from bandit_tui.features.daily.model.career import game_of_day
from bandit_tui.features.daily.model.choice import daily_game, rated_game
from bandit_tui.features.puzzles.model.run import SET_SIZE, PuzzleRun, deal_run, own_puzzles
from bandit_tui.features.site import scenes
from bandit_tui.features.site.held_game import HeldGame, career_in
from bandit_tui.features.site.model.actions import (
    AnswerPuzzle,
    Arrive,
    AskToDownload,
    AtPuzzles,
    Bookmark,
    Browse,
    DealGame,
    DownloadGame,
    OpenFile,
    OpenGame,
    PlayAgain,
    SiteAction,
)
from bandit_tui.features.site.model.link import game_of_link
from bandit_tui.features.site.model.store import BrowserStore
from bandit_tui.game.session.game_session import GameSession, Player
from bandit_tui.game.session.new_game import NewGame
from bandit_tui.game.web.model.board import MakeMove
from bandit_tui.game.web.model.scene import Button, Scene
from bandit_tui.game.web.model.way import GoTo
from bandit_tui.storage.folder import fresh_name
from bandit_tui.storage.reader import parse_session
from bandit_tui.storage.session import Session, encode_session
from bandit_tui.storage.verify import require_genuine

_PLACES = {"daily": Browse("daily"), "puzzles": Browse("puzzles")}  # that a link can name in place of a game
_PLAYER = "player"  # until a download asks for a name
_GAMES_SEARCHED_FOR_PUZZLES = 3  # a browser judges a game in about half a second


class Asked(msgspec.Struct, frozen=True):
    action: SiteAction
    records: dict[str, str] | None = None  # all that the browser holds, unless nothing has changed


class Download(msgspec.Struct, frozen=True):
    name: str
    text: str


class Reply(msgspec.Struct, frozen=True):
    scene: Scene
    bookmark: Bookmark | None
    link: str | None  # for the address bar, unless that is to stay
    changed: dict[str, str]  # the records to store
    download: Download | None


class Visit:
    def __init__(self, wheel: str = "") -> None:
        """Take the name of the file on the site from which the terminal game can be installed."""
        self._wheel = wheel
        self._address = ""
        self._store = BrowserStore()
        self._player = Player(_PLAYER, store=self._store)
        self._held: HeldGame | None = None
        self._games_held = 0
        self._opened_by: Browse | str = ""  # what led to the held game: the daily, a rated game, or a link
        self._screen: Browse | AskToDownload | Scene | None = Browse("menu")  # None is the held game
        self._puzzles = PuzzleRun([])
        self._lacks_own_puzzles = False
        self._download: Download | None = None
        self._notice = ""

    def answer(self, request: str) -> str:
        """Take an action and the browser's records as JSON, and return the next scene and what to store."""
        asked = msgspec.json.decode(request, type=Asked)
        news = self._store.take_in(asked.records or {})
        self._notice = ""
        try:
            self._catch_up_with(news)
            self._act(asked.action)
            scene = self._scene()
        except BanditError as error:
            self._notice = printable(str(error))
            self._screen = self._screen if self._screen == Browse("games") else Browse("menu")
            scene = self._scene()
        menu = None if self._screen == Browse("menu") else Button("Menu", Browse("menu"), shortcut="Escape")
        reply = Reply(
            replace(scene, menu=menu, alert=self._notice),
            self._bookmark(),
            self._link_to_the_screen(),
            self._store.changed,
            self._download,
        )
        self._store.changed = {}
        self._download = None
        return msgspec.json.encode(reply).decode()

    def use_spare_time(self) -> bool:
        """Do some slow work while the visitor reads the scene that was just sent, and tell whether more is left."""
        if self._screen is None and self._held:
            return self._held.use_spare_time()
        if self._screen == Browse("puzzles") and self._lacks_own_puzzles:
            self._lacks_own_puzzles = False
            asked = self._store.preferences.own_puzzles
            own = own_puzzles(self._store.history(), store=self._store, asked=asked, games=_GAMES_SEARCHED_FOR_PUZZLES)
            self._puzzles.take_in(own)
        return False

    def _catch_up_with(self, news: set[str]) -> None:
        """Follow another tab that has played on in the held game, or has begun the game that this one shows."""
        held = self._held
        if held is None or not news:
            return
        screen = self._screen
        if held.file in news:
            self._held = None
            self._open(str(held.file)).go_to(held.bookmark)
        elif held.file is None and screen is None:
            if isinstance(self._opened_by, Browse):
                self._browse(self._opened_by)
            elif self._opened_by and (begun := self._game_begun_by(self._opened_by)):
                self._open(begun)
        self._screen = screen

    # Actions

    def _act(self, action: SiteAction) -> None:
        match action:
            case Arrive():
                self._arrive(action)
            case MakeMove() | GoTo() if self._held and self._screen is None:
                self._held.act(action)
            case Browse():
                self._browse(action)
            case DealGame(link):
                self._deal(link, game_of_link(link))
            case OpenGame(file):
                self._open(file).go_to(action)
            case AtPuzzles(run):
                self._puzzles = run
                self._lacks_own_puzzles = not run.own
                self._screen = Browse("puzzles")
            case PlayAgain(file, kept):
                self._store.link_of_new_games = self._store.stored(file).link
                self._hold(GameSession.retry(self._store.read(Path(file)), max(kept, 0), self._player), opened_by="")
            case AskToDownload(file):
                if self._open(file).session.is_over:
                    self._screen = action
            case DownloadGame(file, name):
                self._prepare_download(file, " ".join(name.split()))
            case OpenFile(name, content):
                session = parse_session(content, Path(printable(name) or "the file"))
                require_genuine(session)
                file = str(self._store.adopt(session))
                self._held = None  # which may be an earlier stage of the same game
                self._open(file)
            case AnswerPuzzle(place, machine) if place == self._puzzles.place:
                self._answer_puzzle(machine)

    def _arrive(self, arrival: Arrive) -> None:
        self._address = arrival.address
        link = arrival.link.removeprefix("#")
        place = _PLACES.get(folded(link))
        with suppress(msgspec.DecodeError, BanditError):  # then the link leads the way
            self._act(msgspec.json.decode(arrival.bookmark, type=Bookmark))
            if place is None or self._link_to_the_screen() == place.place:  # and not to yesterday's daily
                return
        if place:
            self._browse(place)
            return
        try:
            game = game_of_link(link)
        except BanditError as error:
            self._screen = scenes.bad_link_scene(printable(str(error)))
            return
        if begun := self._game_begun_by(link):
            self._open(begun)
        else:
            self._deal(link, game)

    def _game_begun_by(self, link: str) -> str | None:
        """Return the game to which a link leads back: one on its very machines, or else its own unfinished one."""
        dealt = game_of_link(link)
        seed = dealt.set.seed if dealt.set else dealt.settings.seed
        games = self._store.history().sessions
        for game in games:
            if game.seed == seed and self._store.read(Path(game.file)).tables[0].game.settings == dealt.settings:
                return game.file
        latest = next((game for game in games if self._store.stored(game.file).link == link), None)
        return latest.file if latest and latest.result is None else None

    def _browse(self, action: Browse) -> None:
        if action.place == "daily" and (seen := self._todays_daily_from_a_file()):
            self._open(seen)
            self._notice = "You have opened today's daily from a file, so it is not dealt again."
            return
        if action.place in ("daily", "rated"):
            self._store.link_of_new_games = None
            self._hold(daily_game(self._player) if action.place == "daily" else rated_game(self._player), action)
            return
        self._screen = action
        if action.place == "puzzles":
            self._puzzles = deal_run(None, SET_SIZE)
            self._lacks_own_puzzles = True

    def _todays_daily_from_a_file(self) -> str | None:
        if game_of_day(clock.today(), self._store.history().sessions):
            return None
        return next((game.file for game in self._store.listing().sessions if game.daily == clock.today()), None)

    def _deal(self, link: str, game: NewGame) -> None:
        self._store.link_of_new_games = link
        self._hold(GameSession.new(game, self._player), link)

    def _hold(self, game: GameSession | Session, opened_by: Browse | str) -> HeldGame:
        self._games_held += 1
        self._held = HeldGame(game, self._store, f"game {self._games_held}")
        self._opened_by = opened_by
        self._screen = None
        return self._held

    def _open(self, file: str) -> HeldGame:
        held = self._held
        if held is None or held.file != file:
            session = self._store.read(Path(file))
            held = self._hold(session if session.is_over else GameSession.resume(Path(file), self._store), "")
        held.go_to(None)
        self._screen = None
        return held

    def _prepare_download(self, file: str, name: str) -> None:
        check_name(name)
        self._store.preferences = replace(self._store.preferences, name=name)
        *earlier, last = (
            replace(table, header=replace(table.header, player=name)) for table in self._store.read(Path(file)).tables
        )
        content = b"".join(encode_session(replace(last, earlier=tuple(earlier))))
        self._download = Download(fresh_name((*earlier, last)[0].header), content.decode())

    def _answer_puzzle(self, machine: int | None) -> None:
        if machine is None:
            self._puzzles.go_on()
        elif answer := self._puzzles.choose(machine):
            preferences = self._store.preferences
            self._store.preferences = replace(
                preferences, own_puzzles=preferences.own_puzzles | {answer.key: answer.solved}
            )

    # Scenes

    def _scene(self) -> Scene:
        match self._screen:
            case Scene():
                return self._screen
            case None if self._held:
                return self._held.scene(self._address)
            case AskToDownload(file) if self._held:
                player = self._held.session.header.player
                return scenes.download_scene(file, self._store.preferences.name if player == _PLAYER else player)
            case Browse("games", start):
                return scenes.games_scene(self._store.listing(), self._store.known_scores(), max(start, 0))
            case Browse("puzzles"):
                return scenes.puzzle_scene(self._puzzles)
        unfinished = [game for game in self._store.history().sessions if game.result is None]
        held_first = sorted(unfinished, key=lambda game: self._held is None or game.file != self._held.file)
        return scenes.menu_scene(career_in(self._store), next(iter(held_first), None), self._address + self._wheel)

    def _bookmark(self) -> Bookmark | None:
        if self._screen is None and self._held:
            return self._held.bookmark or (self._opened_by if isinstance(self._opened_by, Browse) else None)
        if self._screen == Browse("puzzles"):
            return AtPuzzles(self._puzzles)
        return None if isinstance(self._screen, Scene) else self._screen

    def _link_to_the_screen(self) -> str | None:
        """Return the link that leads to what is on show, so that the address never names another game."""
        if isinstance(self._screen, Scene):
            return None
        if isinstance(self._screen, Browse) or self._held is None:
            return "puzzles" if self._screen == Browse("puzzles") else ""
        if self._held.session.header.daily == clock.today():
            return "daily"
        if self._held.file is None:
            return self._store.link_of_new_games or ""
        return self._store.stored(self._held.file).link or ""
