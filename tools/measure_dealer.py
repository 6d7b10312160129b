"""Measures the dealer: how each rule of thumb scores on its sets, and how many of their moves are real decisions.

Run it from the project's folder. With --show it prints sets instead, each with the engine's line of play.
"""

import argparse
from collections import defaultdict
from functools import lru_cache

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.arrays import Floats
from bandit_tui.core.deal import deal_losses, deal_machines, deal_means
from bandit_tui.core.draws import Purpose
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.rollout import rollout
from bandit_tui.game.engine.stakes import Weighing, grades_from, table_score, tally_of_records, weigh
from bandit_tui.game.sets.dealer import StartingPosition, deal_positions
from bandit_tui.game.sets.rules_of_thumb import RULES_OF_THUMB

ENGINE = "The engine"
UCB = "UCB"
RULES = {rule.title: rule for rule in RULES_OF_THUMB}
GREEDY = ("Best belief", "Best average")
TEMPTING = (*GREEDY, "Hope, then bank")
ANSWERS = ("leader", "least tried", "third")

Move = tuple[Weighing, int]  # a position, and the machine that got its stake
Figures = dict[tuple[str, str], Floats]  # by player and measure, with an entry for each set


@lru_cache(maxsize=1_000)
def solved(records: tuple[tuple[int, int], ...], stakes: tuple[int, ...]) -> Weighing:
    return weigh(tally_of_records(records), stakes)


class Table:
    """One game of a starting position, in which every player meets the same machines and losses."""

    def __init__(self, position: StartingPosition, seed: int) -> None:
        self.position = position
        self.settings = make_settings(Options(seed=seed, records=position.records, stakes=position.stakes))
        self.means = deal_means(self.settings, seed)[0]
        self.gaps = self.means - self.means.min()
        self.losses = deal_losses(seed, deal_machines(self.settings), self.settings.rounds)
        self.par = solved(position.records, position.stakes).par
        self.lots = draws.unit(draws.bits(seed, Purpose.POLICY, *np.indices((len(position.stakes), len(self.means)))))

    def choice(self, player: str, weighing: Weighing) -> int:
        if player == ENGINE:
            return weighing.best_pull
        return RULES[player].choose(weighing.seen, weighing.stakes, self.lots[-len(weighing.stakes)])

    def play(self, player: str) -> list[Move]:
        records = list(self.position.records)
        moves = []
        for move, stake in enumerate(self.position.stakes):
            weighing = solved(tuple(records), self.position.stakes[move:])
            machine = self.choice(player, weighing)
            moves.append((weighing, machine))
            lost = int(self.losses[self.settings.move_starts[move] :][:stake, machine].sum())
            wins, losses = records[machine]
            records[machine] = (wins + stake - lost, losses + lost)
        return moves

    def flags(self, players: tuple[str, ...], weighing: Weighing) -> bool:
        """Tell whether any of the players would choose a move that is not good."""
        return any(weighing.prices[self.choice(player, weighing)] >= grades_from(self.par)[0] for player in players)


def tables_of(set_seed: int, games: int) -> list[Table]:
    """Return so many games of each table of a set."""
    positions = deal_positions(set_seed) * games
    return [Table(position, set_seed * len(positions) + number) for number, position in enumerate(positions)]


def answer_of(weighing: Weighing) -> str:
    if weighing.best_pull == weighing.leader:
        return "leader"
    return "least tried" if weighing.best_pull == weighing.seen.counts.argmin() else "third"


def measure_set(set_seed: int, games: int) -> dict[tuple[str, str], float]:
    """Return a set's mean figures. A pseudo-regret is that of all its tables together."""
    tables = tables_of(set_seed, games)
    found = defaultdict(list)
    for table in tables:
        for player in (ENGINE, *RULES):
            moves = table.play(player)
            found[player, "score"].append(table_score([at.prices[pull] for at, pull in moves], table.par))
            found[player, "regret"].append(sum(at.stakes[0] * table.gaps[pull] for at, pull in moves))
        found[UCB, "regret"].append(table.gaps[rollout(table.settings.ucb, table.settings, table.losses)].sum())
        positions, pulls = zip(*table.play(ENGINE), strict=True)
        decisions = sum(table.flags(TEMPTING, at) for at in positions)
        found[ENGINE, "% of moves in which a greedy rule is flagged"] += [
            100 * table.flags(GREEDY, at) for at in positions
        ]
        found[ENGINE, "real decisions in a table"].append(decisions)
        found[ENGINE, "% of tables with two or more"].append(100 * (decisions >= 2))
        found[ENGINE, "% of tables played on one machine"].append(100 * (len(set(pulls)) == 1))
        for answer in ANSWERS:
            found[ENGINE, f"% of first moves on the {answer}"].append(100 * (answer_of(positions[0]) == answer))
    return {key: sum(values) / (games if key[1] == "regret" else len(values)) for key, values in found.items()}


def measure(sets: int, games: int) -> Figures:
    by_set = [measure_set(seed, games) for seed in range(sets)]
    return {key: np.array([figures[key] for figures in by_set]) for key in by_set[0]}


def with_error(values: Floats | None) -> str:
    if values is None:
        return ""
    return f"{values.mean():.1f} ± {values.std(ddof=1) / np.sqrt(len(values)):.2f}"


def print_figures(sets: int, games: int) -> None:
    figures = measure(sets, games)
    print(f"{sets} sets, {games} games of each; ± one standard error, between sets\n")
    print(f"{'Player':16}{'Score':>14}{'Pseudo-regret':>16}")
    for player in (ENGINE, *reversed(RULES), UCB):
        print(f"{player:16}{with_error(figures.get((player, 'score'))):>14}{with_error(figures[player, 'regret']):>16}")
    print()
    for player in GREEDY:
        print(f"{with_error(figures[player, 'regret'] - figures[UCB, 'regret']):>14} more regret for {player} than UCB")
    print(f"\nIn the engine's play, where a move is a real decision if it flags any of: {'; '.join(TEMPTING)}")
    for (_, name), values in figures.items():
        if name not in ("score", "regret"):
            print(f"{with_error(values):>14} {name}")


def print_set(set_seed: int) -> None:
    print(f"Set {set_seed}")
    for table in tables_of(set_seed, games=1):
        print(f"  {table.position.kind}: {', '.join(map(str, table.position.stakes))}")
        for at, pull in table.play(ENGINE):
            records = "".join(
                f"{n - lost:4.0f}/{n:<4.0f}" for n, lost in zip(at.seen.counts, at.seen.sums, strict=True)
            )
            prices = " ".join(f"{price / table.par:4.1f}" for price in at.prices)
            mark = " !" if table.flags(TEMPTING, at) else ""
            print(f"  {records}{at.stakes[0]:4} on {pull + 1}  pars {prices}  {answer_of(at)}{mark}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=500)
    parser.add_argument("--games", type=int, default=4, help="of each set, each with new machines")
    parser.add_argument("--show", action="store_true", help="print the sets; ! marks a real decision")
    arguments = parser.parse_args()
    if arguments.show:
        for seed in range(arguments.sets):
            print_set(seed)
    else:
        print_figures(arguments.sets, arguments.games)
