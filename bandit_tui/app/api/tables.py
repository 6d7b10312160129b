"""The tables that stand for a simulation and for a game in a notebook. Each begins with its headings."""

from collections.abc import Sequence

from bandit_tui.core.game import SIDES, Game
from bandit_tui.features.simulate.model.study import Study
from bandit_tui.features.simulate.views.report import score_text
from bandit_tui.features.simulate.words import swept_name
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import short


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
