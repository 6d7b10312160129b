"""What a visitor can ask for, and the scenes that only the site has."""

from functools import partial
from typing import Literal, TypeAlias

import msgspec

from bandit_tui.core import limits
from bandit_tui.core.policies.builtin.gittins import Gittins
from bandit_tui.features.daily.model import Career
from bandit_tui.features.daily.words import (
    after_a_rated_game,
    how_it_is_measured,
    invitation,
    ladder_sentence,
    rating_line,
    share_lines,
    standing_line,
)
from bandit_tui.features.puzzles.model.puzzle import PuzzleRun
from bandit_tui.features.puzzles.words import (
    puzzle_origin,
    puzzle_prices,
    puzzle_question,
    puzzle_reason,
    puzzle_rules,
    right_or_wrong,
    run_summary,
)
from bandit_tui.features.site import words
from bandit_tui.features.site.files import MOST_MB_OF_A_FILE
from bandit_tui.features.site.model.store import BrowserStore, career_in
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.review.words.moves import TRADE_OFF_GLOSS
from bandit_tui.game.sets.rules_of_thumb import RULES_OF_THUMB
from bandit_tui.game.web.model.board import GamePlace, GoTo, MakeMove, position_faces, stake_row
from bandit_tui.game.web.model.result import LONGEST_BAR, grid_of
from bandit_tui.game.web.model.scene import (
    Action,
    Button,
    Choice,
    ChoiceList,
    FilePicker,
    Fold,
    MachineRow,
    Part,
    Questionnaire,
    Scene,
    Section,
    Shareable,
    TextField,
    prose,
)
from bandit_tui.game.web.words import NAME
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Span, Text, bold, dim, line, plain, styled
from bandit_tui.storage.history import Summary

_GAMES_ON_A_PAGE = 20


class Browse(Action, frozen=True):
    place: Literal["menu", "games", "daily", "rated", "puzzles"]
    start: int = 0  # the first game that the list of games shows


class DealGame(Action, frozen=True):
    """Deals a link's game, or opens the first try at it if the link has a seed."""

    link: str


class OpenGame(Action, frozen=True):
    """Goes on with a stored game, or shows its result or a place behind that."""

    file: str
    place: GamePlace | None = None  # None for where the game stands
    table: int = 0
    at: int | None = None
    listed_at: int | None = None  # the start of the page of games from which it was opened


class PlayAgain(Action, frozen=True):
    file: str
    kept: int = 0  # the rounds of the first try that stand


class AtPuzzles(Action, frozen=True):
    """Goes back to a run of puzzles, after a reload."""

    run: PuzzleRun


class AskToDownload(Action, frozen=True):
    file: str


class DownloadGame(Action, frozen=True):
    file: str
    name: str = ""


class DownloadAll(Action, frozen=True):
    """Asks for all the games in one file."""


class DeleteGames(Action, frozen=True):
    file: str | None  # None for all of them


class OpenFile(Action, frozen=True):
    is_own: bool  # whether its games are the visitor's own, and so count for the rating
    name: str = ""
    content: bytes = b""


class AnswerPuzzle(Action, frozen=True):
    puzzle: int  # its place in the run
    machine: int | None = None  # None goes on to the next


# The screens to which a reload can return.
Bookmark: TypeAlias = Browse | DealGame | OpenGame | PlayAgain | AtPuzzles | AskToDownload


class Arrive(Action, frozen=True):
    """Opens the page: at its bookmark after a reload, or else at its link."""

    address: str  # of the site
    link: str
    bookmark: msgspec.Raw = msgspec.Raw(b"null")  # it may be from another version, so it is read with care


class LookAgain(Action, frozen=True):
    """Asks for the same screen, after another tab has stored something or time has passed."""


SiteAction: TypeAlias = (
    Bookmark | Arrive | LookAgain | DownloadGame | DownloadAll | DeleteGames | OpenFile | AnswerPuzzle | MakeMove | GoTo
)


def menu_scene(career: Career, unfinished: Summary | None, wheel: str) -> Scene:
    """Offer all that the site has. `wheel` is the address from which the terminal game can be installed."""
    choices = [
        _choice("New game", DealGame(""), "A hundred pulls against UCB, with its reasons in view."),
        _daily(career),
        _choice("Rated game", Browse("rated"), "Four other tables like the daily's, for your rating."),
        _choice("Puzzles", Browse("puzzles"), "One position, one choice. Five take a minute."),
        _choice("Your games", Browse("games"), "Review them, or move them to another device."),
    ]
    if unfinished:
        go_on = Button("Continue", OpenGame(unfinished.file), is_main=True)
        choices.insert(0, Choice(go_on, line(words.game_name(unfinished))))
    commands = [Span(f"pipx install {wheel}", "code"), Span("bandit-tui learn", "code")]
    return Scene(
        key="menu",
        title=NAME,
        status=standing_line(career),
        parts=[ChoiceList(choices)],
        panels=[_rating(career), Section("The course and the lab", [prose(words.IN_THE_TERMINAL, *commands)])],
    )


def _choice(label: str, action: Action, about: Text) -> Choice:
    return Choice(Button(label, action), styled(about, "dim") if isinstance(about, str) else line(about))


def _rating(career: Career) -> Section:
    texts = invitation()[:2]
    if rating := career.rating:
        texts = [line(rating_line(rating), ". ", ladder_sentence(rating)), how_it_is_measured(rating.games)]
    return Section("Your rating", [prose(*texts), _rules_of_thumb()])


def _rules_of_thumb() -> Fold:
    rules = [line(bold(f"{rule.title}, {rule.mean_score}. "), rule.summary) for rule in reversed(RULES_OF_THUMB)]
    return Fold(line("The rules of thumb, and their mean scores"), [prose(*rules)])


def rating_parts(career: Career, verdict: Verdict, address: str) -> list[Part]:
    """Return what follows a rated set's score: the rating, the streak, and a daily's text to share."""
    header = verdict.session.header
    parts: list[Part] = [prose(*after_a_rated_game(career, str(verdict.session.path), header.day is not None, None))]
    if header.day and header.rated:
        text = "\n".join([*share_lines(verdict, header.day), f"{address}#daily"])
        parts.append(Shareable("Share your result. Green is a good move, and red a blunder.", text))
    return parts


def daily_if_it_waits(career: Career) -> list[Choice]:
    has_been_played = career.todays_game is not None and career.todays_game.result is not None
    return [] if has_been_played else [_daily(career)]


def _daily(career: Career) -> Choice:
    return _choice("Today's daily", Browse("daily"), words.about_the_daily(career))


def onward_buttons(buttons: list[Button], career: Career, next_game: Action) -> list[Button]:
    """Return the buttons under a result, with one that leads to another game."""
    if any(button.is_main for button in buttons):
        return [*buttons[:-1], Button("Next game", next_game), buttons[-1]]
    if daily_if_it_waits(career):
        return [*buttons, Button("Next game", next_game), Button("Today's daily", Browse("daily"), is_main=True)]
    return [*buttons, Button("Next game", next_game, is_main=True)]


def games_scene(store: BrowserStore, start: int) -> Scene:
    listing = store.listing()
    start = start if 0 <= start < len(listing.sessions) else 0
    older = start + _GAMES_ON_A_PAGE
    own = {game.file: game for game in store.history().sessions}  # among which no guest has taken a rating
    choices = [_listed(own.get(game.file, game), store, start) for game in listing.sessions[start:older]]
    damaged = [Span(f"{entry.file}: {entry.reason}.", "bad") for entry in listing.rejected]
    too_large = f"A file may be at most {MOST_MB_OF_A_FILE} MB here. The terminal game opens larger ones."
    picker = partial(FilePicker, most_bytes=MOST_MB_OF_A_FILE * limits.MB, too_large=too_large)
    files: list[Part] = [
        prose(dim(words.ABOUT_STORAGE)),
        picker("Add your own games", "From such a file. They count for your rating.", OpenFile(is_own=True)),
        picker("Open someone else's game", "It is kept apart, and counts for nothing here.", OpenFile(is_own=False)),
    ]
    if choices:
        about = "One file, for another phone or the terminal."
        files.insert(1, ChoiceList([_choice("Download all your games", DownloadAll(), about)]))
    if listing.entries:
        delete = Button("Delete everything", DeleteGames(None), question=words.BEFORE_DELETING_ALL)
        files.append(ChoiceList([Choice(delete, [dim("Rated games can only be deleted all at once.")])]))
    return Scene(
        key=f"games {start}",
        title="Your games",
        status=standing_line(career_in(store)),
        parts=[ChoiceList(choices) if choices else prose("You have no games yet."), prose(*damaged)],
        panels=[Section("Moving your games", files)],
        buttons=[Button("Older games", Browse("games", older))] if older < len(listing.sessions) else [],
    )


def _listed(game: Summary, store: BrowserStore, start: int) -> Choice:
    """Return a game's row. A rated game has no Delete, or a rating would hold only the scores that one likes."""
    stored = store.stored(game.file)
    delete = Button("Delete", DeleteGames(game.file), question=words.before_deleting(game))
    return Choice(
        Button(words.game_name(game), OpenGame(game.file, listed_at=start)),
        words.game_facts(game, stored.score, stored.is_a_guest),
        beside=None if game.counts_for_the_rating and not stored.is_a_guest else delete,
    )


def download_scene(file: str, name: str, is_a_second_try: bool, back: Action) -> Scene:
    field = TextField("name", "Your name, for the file", limits.MAX_NAME, value=name)
    form = Questionnaire([field], Button("Download", DownloadGame(file), is_main=True))
    warning = Span(words.A_SECOND_TRY if is_a_second_try else "", "gold")
    parts = [prose(warning, words.ABOUT_THE_FILE), form, prose(words.ON_HONOUR)]
    return Scene(key="download", title="Download", parts=parts, buttons=[Button("Back to the game", back)])


def bad_link_scene(cause: str) -> Scene:
    advice = "Ask whoever sent it for the whole link. If it ran over two lines, copy both."
    parts: list[Part] = [prose(Span(cause, "bad"), advice)]
    buttons = [Button("Play another game", DealGame(""), is_main=True)]
    return Scene(key="bad link", title="This link cannot be opened", parts=parts, buttons=buttons)


def after_the_long_run() -> list[Choice]:
    toughest = DealGame(f"rival={Gittins.name}&rounds=40&show=blind")
    return [
        _choice("Toughest rival", toughest, "40 rounds, blind, against a near-perfect planner."),
        _choice("Today's daily", Browse("daily"), "Four tables with stakes, where exploring pays."),
    ]


def puzzle_scene(run: PuzzleRun) -> Scene:
    if run.is_over:
        texts = run_summary(run)
        buttons = [Button("More puzzles", Browse("puzzles"), is_main=True)]
        return Scene(
            key="puzzles", title="Puzzles", parts=[prose(*texts)], buttons=buttons, announcement=plain(texts[0])
        )
    puzzle = run.puzzle
    title = f"Puzzle {run.place + 1} of {len(run.puzzles)}"
    stakes = stake_row(puzzle.stakes or (), move=0)
    if run.chosen is None:
        talk = prose(puzzle_origin(run), *puzzle_rules(puzzle, with_marks=False))
        faces = position_faces(puzzle.seen, Notation(), partial(AnswerPuzzle, run.place))
        parts = [talk, *stakes, MachineRow(puzzle_question(puzzle), faces)]
        return Scene(key=title, title=title, parts=parts, announcement=plain(puzzle_question(puzzle)))
    verdict = right_or_wrong(puzzle, run.chosen)
    prices = grid_of(dim("The position"), puzzle_prices(puzzle, run.chosen, LONGEST_BAR))
    onward = "Next puzzle" if run.place + 1 < len(run.puzzles) else "How you did"
    return Scene(
        key=f"{title} answered",
        title=title,
        parts=[prose(verdict, puzzle_reason(puzzle, run.chosen)), *stakes, prices, prose(dim(TRADE_OFF_GLOSS))],
        buttons=[Button(onward, AnswerPuzzle(run.place), is_main=True)],
        announcement=plain(verdict),
    )
