"""A class's session files, grouped by game and ranked."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

from bandit_tui.analysis.classroom.submission import Conditions, Submission, read_submission
from bandit_tui.analysis.progress import Progress, silent
from bandit_tui.core.arrays import Floats
from bandit_tui.core.command import game_command
from bandit_tui.core.deal import deal_losses, deal_machines
from bandit_tui.core.game import Show, score_of
from bandit_tui.core.machines.machine import means_of
from bandit_tui.core.regret import Score, compare
from bandit_tui.core.rollout import rollout
from bandit_tui.core.settings import Settings
from bandit_tui.storage.class_files import find_class_files
from bandit_tui.storage.files import FileError
from bandit_tui.storage.history import Rejected


class PlayerResult(msgspec.Struct, frozen=True):
    rank: int | None  # by total loss; an unfinished game has none
    player: str
    file: str
    played: int
    total_loss: float
    regret: float
    pseudo_regret: float
    marks: tuple[str, ...]


class Table(msgspec.Struct, frozen=True):
    """Everyone who played one game."""

    command: str
    show: Show
    settings: Settings
    rival: Score
    players: list[PlayerResult]


class Standings(msgspec.Struct, frozen=True):
    games: list[Table]  # the most played first
    rejected: list[Rejected]


def make_standings(paths: Sequence[Path], progress: Progress = silent) -> Standings:
    found = find_class_files(paths)
    rejected = list(found.unreadable_folders)
    by_conditions: dict[Conditions, list[Submission]] = defaultdict(list)
    for done, path in enumerate(found.files, 1):
        try:
            submission = read_submission(path)
        except FileError as error:
            rejected.append(Rejected.of(path, error.reason))
        else:
            by_conditions[submission.conditions].append(submission)
        progress(done / len(found.files))

    largest_first = sorted(by_conditions.values(), key=len, reverse=True)
    return Standings([_table(submissions) for submissions in largest_first], rejected)


def _table(submissions: list[Submission]) -> Table:
    settings = submissions[0].settings
    show = submissions[0].conditions.show
    return Table(
        command=game_command(settings, "--show", show),
        show=show,
        settings=settings,
        rival=_rival_score(settings),
        players=_ranked_players(submissions),
    )


def _ranked_players(submissions: list[Submission]) -> list[PlayerResult]:
    final_losses = np.array([submission.score.total_loss for submission in submissions if submission.finished])
    repeated = _repeated_fingerprints(submissions)
    players = []
    for submission in submissions:
        marks = submission.marks
        if submission.fingerprints & repeated:
            marks += ("duplicate",)
        players.append(
            PlayerResult(
                rank=_rank(submission, final_losses),
                player=submission.player,
                file=submission.file,
                played=submission.played,
                total_loss=submission.score.total_loss,
                regret=submission.score.regret,
                pseudo_regret=submission.score.pseudo_regret,
                marks=marks,
            )
        )
    return sorted(players, key=_table_order)


def _repeated_fingerprints(submissions: list[Submission]) -> set[str | bytes]:
    counts: Counter[str | bytes] = Counter()
    for submission in submissions:
        counts.update(submission.fingerprints)
    return {fingerprint for fingerprint, count in counts.items() if count > 1}


def _rank(submission: Submission, final_losses: Floats) -> int | None:
    """Players who tie share a rank."""
    if not submission.finished:
        return None
    ahead = compare(final_losses, submission.score.total_loss) < 0
    return int(np.count_nonzero(ahead)) + 1


def _table_order(player: PlayerResult) -> tuple[int, int, float]:
    """Those who played the most rounds come first. Pseudo-regret breaks ties."""
    return -player.played, player.rank or 0, player.pseudo_regret


def _rival_score(settings: Settings) -> Score:
    """Over the whole game, even if no one finished it."""
    machines = deal_machines(settings)
    losses = deal_losses(settings.seed, machines, settings.rounds)
    pulls = rollout(settings.rival_policy, settings, losses)
    return score_of(pulls, losses, means_of(machines))
