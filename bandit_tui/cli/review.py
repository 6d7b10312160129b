"""`replay` and `review`: looking back at stored games."""

from pathlib import Path

import click

from bandit_tui.analysis.review.verdict import judge
from bandit_tui.cli.options import json_option, session_argument
from bandit_tui.cli.output import print_json, print_lines, progress_on_stderr, report_width
from bandit_tui.cli.plot import plot_option, save_plot
from bandit_tui.cli.screen import has_terminal, open_app, require_terminal
from bandit_tui.cli.stored import before_revealing, open_session, reveal_option
from bandit_tui.core.errors import BanditError
from bandit_tui.render.game_report import game_report
from bandit_tui.render.review.margin import margin_caption, margin_plot
from bandit_tui.render.review.pages import review_text
from bandit_tui.render.review.report import review_report
from bandit_tui.ui.messages import ReplayRequested, ReviewRequested


@click.command()
@session_argument
@json_option
@reveal_option
def replay(session: str | None, as_json: bool, reveal: bool) -> int:
    """Step through a stored game.

    SESSION is a path or an id from `sessions`; without it, the latest game.
    """
    stored = open_session(session)
    if as_json:
        before_revealing(stored, reveal)
        print_json(game_report(stored.game))
        return 0
    require_terminal("bandit-tui replay --json, or bandit-tui play --pulls 1,2,3")
    if reveal:
        before_revealing(stored, agreed=True)
    return open_app(ReplayRequested(stored, revealed=reveal))


@click.command()
@session_argument
@json_option
@reveal_option
@plot_option
def review(session: str | None, as_json: bool, reveal: bool, plot: Path | None) -> int:
    """Price every move of a game, and split the margin into choices and luck.

    SESSION is a path or an id from `sessions`; without it, the latest game.
    """
    stored = open_session(session)
    if not stored.game.played:
        raise BanditError(f"{stored.path} has no rounds to review")
    before_revealing(stored, reveal)
    if has_terminal() and not as_json and plot is None:
        return open_app(ReviewRequested(stored, revealed=True))
    with progress_on_stderr("Reviewing") as progress:
        verdict = judge(stored, progress)
    if plot:
        save_plot(plot, [margin_plot(verdict)], margin_caption(verdict))
    if as_json:
        print_json(review_report(verdict))
    else:
        print_lines(review_text(verdict, report_width()))
    return 0
