"""How much a class explored."""

from collections.abc import Sequence
from typing import Self

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.game.engine.exploring import explores, exploring_pulls
from bandit_tui.game.review.model.verdict import Verdict


class Exploring(msgspec.Struct, frozen=True, eq=False):
    """The share of the games in which a pull explored, round by round."""

    students: Floats
    rival: Floats
    engine: Floats | None  # in the students' positions

    @classmethod
    def of(cls, verdicts: Sequence[Verdict]) -> Self:
        students = []
        rival = []
        engine = []
        for verdict in verdicts:
            show = verdict.session.header.show
            students.append(exploring_pulls(verdict.game, "you", show))
            rival.append(exploring_pulls(verdict.game, "rival", show))
            if verdict.prices:
                yours = verdict.prices.you
                engine.append(explores(yours.seen.counts, yours.model.believed_means(yours.seen), yours.best_pulls))
        return cls(np.mean(students, axis=0), np.mean(rival, axis=0), np.mean(engine, axis=0) if engine else None)
