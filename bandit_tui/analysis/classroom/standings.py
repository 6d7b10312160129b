"""A class's session files, verified, grouped by game and ranked."""

import hashlib
import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np

from bandit_tui.analysis.progress import Progress, silent
from bandit_tui.core.command import game_command
from bandit_tui.core.deal import deal_losses, deal_machines
from bandit_tui.core.game import Show, score_of
from bandit_tui.core.machines.machine import means_of
from bandit_tui.core.regret import Score, compare
from bandit_tui.core.rollout import rollout
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import printable
from bandit_tui.storage.files import FileError, os_cause
from bandit_tui.storage.history import Rejected
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.session import Session
from bandit_tui.storage.verify import require_genuine


class Player(msgspec.Struct, frozen=True):
    rank: int | None  # by total loss; an unfinished game has none
    player: str
    file: str
    played: int
    total_loss: float
    regret: float
    pseudo_regret: float
    marks: tuple[str, ...]


class Table(msgspec.Struct, frozen=True):
    command: str
    show: Show
    settings: Settings
    rival: Score
    players: list[Player]


class Standings(msgspec.Struct, frozen=True):
    games: list[Table]  # the most played first
    rejected: list[Rejected]


class _Entry(msgspec.Struct, frozen=True):
    """What is kept of a session, so that a thousand long ones fit in memory."""

    player: Player
    settings: Settings
    show: Show
    identities: frozenset[str | bytes]  # two entries that share one were handed in twice


def make_standings(paths: Sequence[Path], progress: Progress = silent) -> Standings:
    groups: dict[Hashable, list[_Entry]] = defaultdict(list)
    rejected: list[Rejected] = []
    files = {os.path.realpath(file): file for path in paths for file in _files_in(path, rejected)}
    for done, path in enumerate(files.values(), 1):
        try:
            session = read_session(path, any_losses=True)
            require_genuine(session)
        except FileError as error:
            rejected.append(Rejected.of(path, error.reason))
        else:
            s = session.game.settings
            game = (s.seed, s.rounds, session.game.machines, s.sigma, s.alpha, s.rival_policy.identity)
            groups[game, session.header.show].append(_entry(session))
        progress(done / len(files))
    return Standings([_table(entries) for entries in sorted(groups.values(), key=len, reverse=True)], rejected)


def _files_in(path: Path, rejected: list[Rejected]) -> Iterator[Path]:
    """Whatever their extension, since mail and course sites rename files. Hidden ones are left out."""

    def unreadable(error: OSError) -> None:
        rejected.append(Rejected.of(error.filename, os_cause(error)))

    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        yield path
        return
    for folder, folders, names in os.walk(path, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(folder, name) for name in sorted(names) if not name.startswith("."))


def _entry(session: Session) -> _Entry:
    game, name, score = session.game, session.header.player, session.game.score("you")
    identities: set[str | bytes] = {unicodedata.normalize("NFKC", name).casefold().strip()}
    if np.count_nonzero(game.ms) >= 3:  # the same decision times under another name are a copy
        identities.add(hashlib.sha256(game.pulls["you"].tobytes() + game.ms.tobytes()).digest())
    file, totals = printable(str(session.path)), (score.total_loss, score.regret, score.pseudo_regret)
    player = Player(None, name, file, game.played, *totals, session.marks)
    return _Entry(player, game.settings, session.header.show, frozenset(identities))


def _table(entries: list[_Entry]) -> Table:
    settings, show = entries[0].settings, entries[0].show
    handed_in = Counter(identity for entry in entries for identity in entry.identities)
    totals = np.array([e.player.total_loss for e in entries if e.player.played == settings.rounds])
    players = []
    for entry in entries:
        player = entry.player
        rank = 1 + int(np.sum(compare(totals, player.total_loss) < 0))
        twice = any(handed_in[identity] > 1 for identity in entry.identities)
        marks = (*player.marks, "duplicate") if twice else player.marks
        players.append(
            msgspec.structs.replace(player, rank=rank if player.played == settings.rounds else None, marks=marks)
        )
    players.sort(key=lambda p: (-p.played, p.rank or 0, p.pseudo_regret))
    return Table(game_command(settings, "--show", show), show, settings, _rival_score(settings), players)


def _rival_score(settings: Settings) -> Score:
    """Over the whole game, even if no one finished it."""
    machines = deal_machines(settings)
    losses = deal_losses(settings.seed, machines, settings.rounds)
    return score_of(rollout(settings.rival_policy, settings, losses), losses, means_of(machines))
