"""What a click on a piece of drawn text means."""

import msgspec


class Target(msgspec.Struct, frozen=True):
    pass


class PressKey(Target, frozen=True):
    key: str  # as Textual names it


class PullMachine(Target, frozen=True):
    machine: int


class SelectMachine(Target, frozen=True):
    machine: int


class GoToRound(Target, frozen=True):
    t: int


class TurnDial(Target, frozen=True):
    dial: int
    steps: int  # 0 only chooses the dial
