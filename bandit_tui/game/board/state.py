"""What the person at the board is doing, as opposed to what has happened in the game."""

import msgspec

from bandit_tui.game.session.view import View
from bandit_tui.kit.text import Span

SPIN_FRAMES = 8
SECONDS_PER_FRAME = 0.04


class BoardState(msgspec.Struct):
    selected: int | None = None
    awaits_a_choice: bool = False  # in play, but with no machine selected
    frame: int = SPIN_FRAMES  # of the spin after the last pull
    before: View | None = None  # what was shown before it, from where the pins move
    is_first_answer: bool = False  # whether this is the first frame since then
    with_luck: bool = False  # chart regret even where pseudo-regret is revealed
    with_tips: bool = False  # in a person's first game
    game_label: Span = Span("")  # its seed, or what a game with a secret seed is called
    table_title: str = ""  # in a set

    @property
    def is_in_play(self) -> bool:
        return self.awaits_a_choice or self.selected is not None
