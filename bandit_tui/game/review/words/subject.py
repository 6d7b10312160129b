"""What to call the one who made the moves."""

import msgspec

from bandit_tui.core.game import SCRIPT, Game


class Subject(msgspec.Struct, frozen=True):
    name: str
    as_object: str
    possessive: str
    label: str  # in a table or a legend

    @classmethod
    def of(cls, game: Game) -> "Subject":
        if game.watched:
            return cls("The autopilot", "the autopilot", "The autopilot's", "Auto")
        if set(game.by) == {SCRIPT}:
            return cls("The script", "the script", "The script's", "Script")
        return cls("You", "you", "Your", "You")
