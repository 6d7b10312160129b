"""The way through a game on the web page, and its board, which is made from a `View` alone and so holds nothing
hidden.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec.structs import replace

from bandit_tui.core.observed import Tally
from bandit_tui.core.text import counted
from bandit_tui.game.board.model import (
    BoardState,
    Comparison,
    band_heights,
    compare,
    frames_of_a_count,
    has_bands,
    is_win,
    likely_percentages,
    machine_settled_on,
    quantity_shown,
    regret_figure,
    resting_symbols,
)
from bandit_tui.game.board.words import (
    index_values,
    labels_of,
    pin_legend,
    probably,
    reasoning,
    tip,
    totals,
)
from bandit_tui.game.session.view import View
from bandit_tui.game.web import words
from bandit_tui.game.web.model.plots import plot_of
from bandit_tui.game.web.model.scene import (
    Action,
    Belief,
    Button,
    Chip,
    Fold,
    MachineFace,
    MachineRow,
    Part,
    PinBoard,
    Scene,
    StakeRow,
    prose,
)
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Span, joined, line, plain
from bandit_tui.storage.session import Session

# A table's machines, its result, the result of the whole game, and what lies behind a table's result.
GamePlace: TypeAlias = Literal["board", "table", "whole", "review", "long run", "many games"]
_POINTS_OF_A_BELIEF = 61
_PAST_STAKES = 3
_RECENT_PULLS = 5
_COMING_STAKES = 8
_FRAMES_IN_A_STEP = 5  # of a count. Each step is a whole scene, and a host makes them for a whole class.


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


class MakeMove(Action, frozen=True):
    """A move. It names its game and its place in it, so that a repeat of it is not played."""

    game: str
    number: int  # the moves made before it at its table
    machine: int  # from 0
    table: int = 0  # from 0
    to_the_end: bool = False  # whether all the rounds that are left go to this machine
    ms: Annotated[int, msgspec.Meta(ge=0, le=2**53)] = 0

    def is_next_in(self, session: Session) -> bool:
        """Tell whether this is a move that can be made now, and not a repeat."""
        game = session.game
        is_in_turn = (self.table, self.number) == (len(session.earlier), game.settings.move_at(game.played))
        return is_in_turn and not game.finished and 0 <= self.machine < game.settings.arms


def board_scene(
    session: Session, view_after: Callable[[int], View], game: str, shows_results: bool, has_just_moved: bool
) -> Scene:
    """Show the machines, with the button that leads on once the table is over.

    `view_after` gives what may be shown after so many rounds, and `game` is what the moves call the game.
    """
    view = view_after(session.game.played)
    onward = on_from_the_board(session, game, shows_results)
    scene = _board(session, view, game, onward)
    if not has_just_moved or view.quiet or view.last_stake is None:
        return scene
    frames = frames_of_a_count(view.played - view.last_stake.pulls, view.played)[::_FRAMES_IN_A_STEP]
    steps = {rounds: _board(session, view_after(rounds), game, onward) for rounds in set(frames) - {view.played}}
    return replace(scene, lead_up=[steps[rounds] for rounds in frames if rounds in steps])


def _board(session: Session, view: View, game: str, onward: Button) -> Scene:
    can_move = not (view.finished or view.is_counting)
    move = MakeMove(game, view.move, machine=0, table=len(session.earlier)) if can_move else None
    is_first_look = not view.played and not session.earlier
    lesson = Span(session.header.aids.lesson.text, "gold") if session.header.aids.lesson else ""
    rules = words.rules(session.game.settings, view.quiet)
    talk = [words.latest_outcome(view)] if view.played and not view.quiet else []
    if is_first_look:
        talk = [lesson, *rules]
    machines = _machines_in_play(view, move, onward)
    if not machines.pins or view.stakes:
        parts = [prose(*talk), *stake_row(view.stakes, view.move), machines]
    elif not is_first_look:
        parts = [machines]  # whose prompt tells of the latest round
    elif view.rules.opening_pulls or view.truth:
        parts = [machines, prose(*talk)]  # in this order, so that the machines do not move when the rules go
    else:
        pins = replace(machines.pins, welcome=[line(rule) for rule in rules])
        parts = [replace(machines, pins=pins), prose(lesson)]
    if machines.pins:
        parts += regret_chart(view)
    if view.quiet and not is_first_look:
        parts.insert(0, Fold(line("The rules"), [prose(lesson, *rules)]))
    reasons = machines.pins.reasons if machines.pins else []
    question = words.question(view) if move else "That was the last move."
    return Scene(
        key=f"{game} board {session.header.table or 0}",
        title=words.table_name(session.header),
        status=[] if view.quiet else totals(view),
        progress=_progress_through_the_set(session, view),
        parts=parts,
        announcement="" if view.is_counting else plain(joined([words.latest_outcome(view), *reasons, question], " ")),
        guards_taps=bool(view.stakes),
    )


def _machines_in_play(view: View, move: MakeMove | None, onward: Button) -> MachineRow:
    machines = machine_row(view, move)
    if view.is_counting:
        return replace(machines, question=line(words.counting(view)))
    if move is None:
        return replace(machines, button=onward)
    offer = _offer_to_finish(view, move)
    question = line(words.question(view))
    if machines.pins and not view.stakes:
        question = words.prompt_over_pins(view, with_the_goal=offer is None)
    return replace(machines, question=question, button=offer)


def _offer_to_finish(view: View, move: MakeMove) -> Button | None:
    machine = machine_settled_on(view)
    if machine is None or view.stakes or view.quiet:
        return None
    finish = replace(move, machine=machine, to_the_end=True)
    return Button(f"Finish on {machine + 1}", finish, question=words.before_finishing(view, machine))


def _progress_through_the_set(session: Session, view: View) -> float | None:
    if not session.header.set:
        return None
    tables_done = len(session.earlier) + view.move / session.game.settings.moves
    return round(tables_done / len(session.header.set.tables), 4)


def stake_row(stakes: Sequence[int], move: int) -> list[Part]:
    """Return the row of stakes with this move's lit, or nothing for a game of single pulls."""
    if not stakes:
        return []
    chips = [Chip(f"{stake:,}", "past") for stake in stakes[:move][-_PAST_STAKES:]]
    chips += [Chip(f"{stake:,}", "now") for stake in stakes[move : move + 1]]
    coming = stakes[move + 1 :]
    chips += [Chip(f"{stake:,}", "coming") for stake in coming[:_COMING_STAKES]]
    if distant := coming[_COMING_STAKES:]:
        chips.append(Chip(f"{sum(distant):,} in {counted(len(distant), 'more stake')}", "coming"))
    return [StakeRow("Stakes", chips)]


def machine_row(view: View, move: MakeMove | None) -> MachineRow:
    """Return the machines, each of which makes this move on itself if there is one to make."""
    faces = [_face(view, machine) for machine in range(view.arms)]
    if move:
        faces = [replace(face, action=replace(move, machine=machine)) for machine, face in enumerate(faces)]
    if view.quiet or has_bands(view) or not (view.rival or view.hints):
        return MachineRow([], faces)
    comparison = compare(view)
    reasons = [reason.sentences[0] for reason in reasoning(view)]
    values = index_values(view, is_in_play=False) if view.hints else ""  # the page does not name the round
    coin = Notation.of(view).words.wins.lower() if view.kind == "bernoulli" else ""
    faces = [_under_pins(face, view, comparison) for face in faces]
    return MachineRow([], faces, pins=PinBoard(comparison, labels_of(view), pin_legend(view), values, coin, reasons))


def _under_pins(face: MachineFace, view: View, comparison: Comparison) -> MachineFace:
    """Give a machine a coin for each of your latest pulls, and put its pins into words for a screen reader."""
    machine = face.number - 1
    record = words.pins_in_words(view, comparison, machine)
    latest = view.recent[machine][-_RECENT_PULLS:].tolist() if view.kind == "bernoulli" else []
    return replace(face, record=record, coins=[is_win(view, loss) for loss in latest])


def regret_chart(view: View) -> list[Part]:
    """Return the chart of both players' regret, once there is something to see in it."""
    if view.rival is None or view.quiet or not view.played:
        return []
    plot = plot_of(regret_figure(view), Notation.of(view), steps_up=3)  # on a phone it is only a few lines high
    why_it_fell = tip(view, BoardState())
    if quantity_shown(view, with_luck=False) == "regret":
        plot = replace(plot, title="Regret", gloss=why_it_fell[0] if why_it_fell else plot.gloss)
    return [plot]


def _face(view: View, machine: int) -> MachineFace:
    notation = Notation.of(view)
    pulls = view.you.counts[machine]
    losses = round(view.you.sums[machine]) if notation.is_bernoulli else view.you.sums[machine]
    is_latest = view.you.last is not None and view.you.last.machine == machine
    has_won = is_latest and not view.is_counting and _has_won(view)
    spin = "on" if view.is_counting else str(view.played)
    face = MachineFace(
        number=machine + 1,
        reels=resting_symbols(machine, int(pulls), has_won, was_free=notation.is_bernoulli),
        record=notation.record(pulls, losses),
        outcome=words.outcome_on_the_machine(view) if is_latest else "",
        truth=words.true_mean(view, machine),
        spin=spin if is_latest else "",
        is_win=has_won,
        belief=belief_of(pulls, losses, notation) if has_bands(view) and not view.quiet else None,
    )
    fits_a_list = not notation.is_bernoulli or len(view.recent[machine]) == pulls
    if view.quiet and pulls and fits_a_list:
        outcomes = [notation.total(loss, 1) for loss in view.recent[machine]]
        return replace(face, record="", outcome="", outcomes=outcomes)  # told twice, it would look like two pulls
    return face


def _has_won(view: View) -> bool:
    """Tell whether the reels show three of a kind. A quiet game does not compare a pull with the average."""
    assert view.you.last
    if view.last_stake and view.last_stake.pulls > 1:
        return view.kind == "bernoulli" and view.last_stake.loss == 0
    return is_win(view, view.you.last.loss) and (view.kind == "bernoulli" or not view.quiet)


@lru_cache(maxsize=4_096)  # a class meets the same records again and again
def belief_of(pulls: float, losses: float, notation: Notation) -> Belief:
    low, high = likely_percentages(pulls, losses)
    heights = band_heights(pulls, losses, _POINTS_OF_A_BELIEF).round(2).tolist()
    scale = ["0%", notation.words.wins.lower(), "100%"]
    return Belief(heights, round(low / 100, 3), round(high / 100, 3), probably(low, high), scale)


def position_faces(seen: Tally, notation: Notation, choose: Callable[[int], Action | None]) -> list[MachineFace]:
    """Return the machines of a position that is put as a question. `choose` gives each machine's action."""
    return [
        MachineFace(
            number=machine + 1,
            reels=resting_symbols(machine, pulls=0, won=False),
            record=notation.record(pulls, losses),
            action=choose(machine),
        )
        for machine, (pulls, losses) in enumerate(zip(seen.counts, seen.sums, strict=True))
    ]
