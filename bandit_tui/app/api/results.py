"""What the API returns: the dict of a command's JSON, which a notebook shows as a table and a chart."""

import base64
import html
import importlib.util
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import SIDES, Game
from bandit_tui.core.text import canonical_name
from bandit_tui.features.simulate.model import Study
from bandit_tui.features.simulate.views.curves import BANDS, CHARTS, ChartChoice, study_figures
from bandit_tui.features.simulate.views.report import score_text
from bandit_tui.features.simulate.views.spreadsheet import curve_records, per_run_arrays, study_report, table_records
from bandit_tui.features.simulate.words import study_caption, swept_name
from bandit_tui.game.board.model import table_figures
from bandit_tui.game.review.model.report import session_report
from bandit_tui.kit.captions import machines_sentence
from bandit_tui.kit.figure import Figure
from bandit_tui.kit.layout import table
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import plain
from bandit_tui.storage.session import Session

if TYPE_CHECKING:
    import matplotlib.figure
_NEEDS_MATPLOTLIB = "A chart needs matplotlib: pip install matplotlib, or uv pip install matplotlib"


class _ResultDict(dict[str, Any]):
    """A dict. A copy or a pickle of it is a plain one, which opens without this package."""

    def _rows(self) -> list[list[str]]:
        """Return the table that a notebook shows, with its headings first."""
        raise NotImplementedError

    def _figures(self) -> list[Figure]:
        raise NotImplementedError

    def _caption(self) -> str:
        raise NotImplementedError

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Give IPython the table to print in place of the whole dict."""
        rows = self._rows()
        lines = table(rows, "<" + ">" * (len(rows[0]) - 1))
        printer.text("\n".join(map(plain, lines)))

    def _repr_html_(self) -> str:
        return _html_table(self._rows()) + self._html_chart()

    def _html_chart(self) -> str:
        caption = self._caption()
        if not importlib.util.find_spec("matplotlib"):
            return f"<p>{html.escape(caption)} {_NEEDS_MATPLOTLIB}</p>"
        figures = self._figures()
        if not figures:
            return ""
        from bandit_tui.kit.image.page import image_of

        image = base64.b64encode(image_of(figures, caption, "png")).decode()
        alt = html.escape(f"{figures[0].title}. {caption}")
        return f'<img src="data:image/png;base64,{image}" alt="{alt}" width="680">'


class SimulationResult(_ResultDict):
    def __init__(self, study: Study) -> None:
        super().__init__(msgspec.to_builtins(study_report(study)))
        if study.first.runs:
            self["per_run"] = per_run_arrays(study)
        self._study = study

    def table(self) -> list[dict[str, Any]]:
        """Return the rows of `--csv`, as dicts that `pandas.DataFrame` takes."""
        return table_records(self._study)

    def curves(self) -> list[dict[str, Any]]:
        """Return a dict for each policy and each round `t` of its curve, as `pandas.DataFrame` takes them."""
        return curve_records(self._study)

    def figure(
        self, *charts: str, band: str = "error", log: bool = False, ax: Any = None
    ) -> "matplotlib.figure.Figure":
        """Return matplotlib's figure of the charts, which are those of `--chart`: "regret" unless others are named.

        `ax` is the axes to draw on, or a list with one for each chart.
        """
        chosen = tuple(canonical_name("chart", str(chart), dict.fromkeys(CHARTS, ())) for chart in charts or ["regret"])
        choice = ChartChoice(chosen, canonical_name("band", str(band), dict.fromkeys(BANDS, ())), log)
        choice.check(self._study.plan.sweeps)
        return _drawn(study_figures(self._study, choice), ax)

    def _rows(self) -> list[list[str]]:
        return study_table(self._study)

    def _figures(self) -> list[Figure]:
        return study_figures(self._study, ChartChoice())

    def _caption(self) -> str:
        return study_caption(self._study)


class GameResult(_ResultDict):
    def __init__(self, session: Session) -> None:
        super().__init__(msgspec.to_builtins(session_report(session, first_machine=0)))
        self._games = [table.game for table in session.tables]

    def figure(self, *, ax: Any = None) -> "matplotlib.figure.Figure":
        """Return matplotlib's figure of both players' pseudo-regret, with a chart for a set's first four tables."""
        figures = self._figures()
        if not figures:
            raise BanditError("no round has been played, so there is nothing to chart")
        return _drawn(figures, ax)

    def _rows(self) -> list[list[str]]:
        return game_table(self._games)

    def _figures(self) -> list[Figure]:
        return table_figures(self._games)

    def _caption(self) -> str:
        return machines_sentence(self._games[0].settings) if len(self._games) == 1 else ""


def _drawn(figures: Sequence[Figure], ax: Any) -> "matplotlib.figure.Figure":
    if not importlib.util.find_spec("matplotlib"):
        raise BanditError(_NEEDS_MATPLOTLIB)
    from matplotlib.axes import Axes

    from bandit_tui.kit.image.editable import editable_figure

    given = [] if ax is None else np.ravel(ax).tolist()
    if ax is not None and (len(given) != len(figures) or not all(isinstance(each, Axes) for each in given)):
        raise BanditError(f"ax takes one of matplotlib's axes for each chart, so {len(figures)} here")
    return editable_figure(figures, given)


def _html_table(rows: Sequence[Sequence[str]]) -> str:
    # Jupyter would set the text between two $ as mathematics.
    lines = ['<table class="tex2jax_ignore mathjax_ignore">', _html_row(rows[0], "th")]
    lines += [_html_row(row, "td") for row in rows[1:]]
    return "".join([*lines, "</table>"])


def _html_row(cells: Sequence[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def study_table(study: Study) -> list[list[str]]:
    sweeps = study.plan.sweeps
    swept = [sweeps[0].name if len(sweeps) == 1 else "value"] if sweeps else []
    rows = [["policy", *swept, "pseudo-regret ± s.e.", "median", "95th percentile"]]
    for place in range(len(study.plan.names)):
        for point, result in study.results_of(place):
            notation = Notation.of(point.settings)
            value = [short(point.value, 6)] if sweeps else []
            spread = [notation.gap(result.median), notation.gap(result.percentile_95)]
            rows.append([swept_name(study, place), *value, score_text(result, "regret", point.settings), *spread])
    return rows


def game_table(games: Sequence[Game]) -> list[list[str]]:
    rows = [["player", "rounds", "regret", "pseudo-regret"]]
    for number, game in enumerate(games, 1):
        notation = Notation.of(game.settings)
        you = "Auto" if game.watched else "You"  # as in the chart
        for side in SIDES:
            name = you if side == "you" else game.settings.rival_policy.title
            regrets = [notation.gap(curve(side)[-1]) for curve in (game.regret_curve, game.pseudo_regret_curve)]
            rows.append([name if len(games) == 1 else f"{name}, table {number}", str(game.played), *regrets])
    return rows
