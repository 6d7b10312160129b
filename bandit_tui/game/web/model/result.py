"""The scenes after play: a table's result, its review and its long run, and the result of a set."""

from msgspec.structs import replace

from bandit_tui.core.game import SIDES
from bandit_tui.game.board.model import figure_of_a_result, regret_figure
from bandit_tui.game.board.words import totals
from bandit_tui.game.long_run import words as long_run_words
from bandit_tui.game.long_run.model import at_their_end, games_like, goes_on, play_on
from bandit_tui.game.review.model.review import Review
from bandit_tui.game.review.model.verdict import TableVerdict, Verdict
from bandit_tui.game.review.words.moves import about_the_move, gloss_of_the_prices, timeline
from bandit_tui.game.review.words.verdict import (
    Rows,
    key_to_the_marks,
    large_words,
    ledger_of,
    ledger_rows,
    lesson_paragraphs,
    prices_of_a_move,
    set_paragraphs,
    set_rows,
    table_paragraphs,
)
from bandit_tui.game.web import words
from bandit_tui.game.web.model.board import GoTo, machine_row, stake_row
from bandit_tui.game.web.model.plots import plot_of
from bandit_tui.game.web.model.scene import Button, Cell, Grid, Lane, Part, Scene, Slider, prose
from bandit_tui.kit.figure import Axis, Figure
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Span, Text, bold, dim, joined, line, plain, styled

LONGEST_BAR = 3  # cells, in a table of prices
_CELLS_OF_A_TIMELINE = 25
_DRAWS_BACK_BY = 20  # times


def grid_of(caption: Text, rows: Rows) -> Grid:
    headings, *body = rows
    cells: list[list[Cell]] = [[line(cell) for cell in row] for row in body]
    return Grid(line(caption), [plain(heading) for heading in headings], cells)


def table_scene(verdict: TableVerdict, here: GoTo) -> Scene:
    """Show a game's result, or the place behind it that is asked for. Hidden means stay hidden."""
    if here.place == "review":
        return _review(verdict, here)
    if here.place == "long run" and goes_on(verdict.session):
        return _this_game_goes_on(verdict, here)
    if here.place == "many games" and goes_on(verdict.session):
        return _many_games(verdict, here)
    return _result(verdict, here)


def _result(verdict: TableVerdict, here: GoTo) -> Scene:
    session = verdict.session
    game = verdict.game
    title = f"{words.table_name(session.header)}: result" if session.header.set else "Your result"
    key = f"{here.game} result {here.table} {session.hides_means}"
    buttons = [Button("Review", replace(here, place="review", at=None))]
    if session.hides_means:
        return Scene(key=key, title=title, parts=[prose(words.own_outcome(game))], buttons=buttons)
    if goes_on(session):
        buttons.append(Button("What if it went on?", replace(here, place="long run"), is_main=True))
    paragraphs = [*table_paragraphs(verdict), *lesson_paragraphs(verdict)]
    headline = [prose(styled(large_words(verdict), "headline"))] if game.finished and not game.watched else []
    ledger = grid_of(bold("What each machine cost, beside the best"), ledger_rows(ledger_of(session)))
    ledger = replace(ledger, headings=["", *ledger.headings[1:]])  # so that it fits a phone
    plot = plot_of(figure_of_a_result(game), Notation.of(game.settings))
    return Scene(
        key=key,
        title=title,
        parts=[*headline, prose(*paragraphs), ledger],
        panels=[plot],
        buttons=buttons,
        announcement=plain(joined(paragraphs, " ")),
    )


def _back_to_the_result(verdict: TableVerdict, here: GoTo) -> Button:
    return Button("Result", GoTo(here.game, "table" if verdict.session.header.set else "whole", here.table))


def review_at(verdict: TableVerdict, at: int | None) -> Review:
    """Return a table's review after so many moves or, for None, at its costliest."""
    review = Review(replace(verdict.session, earlier=()))
    review.take_verdict(Verdict(review.whole, (verdict,)))
    if at is not None:
        stops = review.stops[0]
        review.go(stops[min(max(at, 0), len(stops) - 1)] + 1)
    return review


def _review(verdict: TableVerdict, here: GoTo) -> Scene:
    review = review_at(verdict, here.at)
    stops = review.stops[0]
    at = stops.index(review.played)
    view = review.board()
    header = verdict.session.header
    sentences = joined(about_the_move(review), " ")
    label = "The end" if review.is_at_the_end else f"Move {at + 1:,} of {len(stops) - 1:,}"
    parts: list[Part] = [Slider(label, at, len(stops) - 1, here), *stake_row(view.stakes, view.move), prose(sentences)]
    if review.move:
        move = review.move.moves[0]
        prices = grid_of(dim("What was known before the move"), prices_of_a_move(move, bar=LONGEST_BAR))
        parts += [prices, prose(gloss_of_the_prices(move))]
    panels = [_course(review), machine_row(view, None)]
    buttons = [
        Button("Back", replace(here, at=at - 1), shortcut="ArrowLeft"),
        Button("Next", replace(here, at=at + 1), shortcut="ArrowRight"),
    ]
    if any(move.grade for move in verdict.moves):
        review.go_to_flagged(1)
        buttons.append(Button("Flagged", replace(here, at=stops.index(review.played)), shortcut="]"))
    return Scene(
        key=f"{here.game} review {here.table}",
        title=f"Review: {words.table_name(header).lower()}" if header.set else "Review",
        status=totals(view),
        parts=parts,
        panels=panels,
        buttons=[*buttons, _back_to_the_result(verdict, here)],
        announcement=f"{label}. {plain(sentences)}",
    )


def _course(review: Review) -> Part:
    """Chart the whole game, over both players' pulls and with a mark at the move on show."""
    view = review.whole_game()
    figure = replace(regret_figure(view), x_axis=Axis("round", 0, view.played, whole_numbers=True))
    pulls = zip(SIDES, timeline(review, _CELLS_OF_A_TIMELINE), strict=False)
    lanes = [Lane(view.short_name(side), [Span(cell.text, cell.style) for cell in cells]) for side, cells in pulls]
    plot = plot_of(figure, Notation.of(view))
    return replace(plot, marks=[review.played / view.played], lanes=lanes, gloss=words.ABOUT_THE_TIMELINE)


def _this_game_goes_on(verdict: TableVerdict, here: GoTo) -> Scene:
    run = play_on(verdict.game)
    figure = long_run_words.figure_of_this_game(run, run.rounds)
    question = long_run_words.about_this_game(verdict.game)
    scene = _long_run(verdict, here, question, figure, long_run_words.answer_for_this_game(run))
    onward = Button("Was that typical?", replace(here, place="many games"), is_main=True)
    return replace(scene, buttons=[*scene.buttons, onward])


def _many_games(verdict: TableVerdict, here: GoTo) -> Scene:
    games = at_their_end(games_like(verdict.game))
    figure = long_run_words.figure_of_many_games(games, games.rounds)
    question = long_run_words.about_many_games(verdict.game)
    answer = long_run_words.answer_for_many_games(games, Notation.of(verdict.game.settings))
    signs = styled(long_run_words.signs_of_the_games(games), "tile")
    panel = prose(signs, joined(long_run_words.key_to_the_signs(games), ", "))
    return replace(_long_run(verdict, here, question, figure, answer), panels=[panel])


def _long_run(verdict: TableVerdict, here: GoTo, question: Text, figure: Figure, answer: list[Text]) -> Scene:
    plot = plot_of(figure, Notation.of(verdict.game.settings))
    return Scene(
        key=f"{here.game} {here.place}",
        title="The long run",
        parts=[prose(question), replace(plot, gloss="", zoom=_DRAWS_BACK_BY), prose(*answer)],
        buttons=[_back_to_the_result(verdict, here)],
        announcement=plain(joined([question, *answer], " ")),
    )


def set_scene(verdict: Verdict, game: str) -> Scene:
    """Show a set's result, with a button for each table that leads to its own."""
    paragraphs = set_paragraphs(verdict)
    tables = grid_of(bold("The tables"), set_rows(verdict))
    rows = [
        [Button(f"Table {place + 1}", GoTo(game, "table", place)), *row[1:]] for place, row in enumerate(tables.rows)
    ]
    played = [row for row, table in zip(rows, verdict.tables, strict=True) if table.game.played]
    key = [prose(marks)] if (marks := key_to_the_marks(verdict)) else []
    headline = [] if verdict.score is None else [prose(Span(f"{fixed(verdict.score, 0)}/100", "gold headline"))]
    return Scene(
        key=f"{game} result",
        title="Your result",
        parts=[*headline, prose(*paragraphs), replace(tables, rows=played), *key],
        announcement=plain(joined(paragraphs, " ")),
    )
