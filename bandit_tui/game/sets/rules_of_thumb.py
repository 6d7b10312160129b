"""Stand-in."""

import msgspec


class RuleOfThumb(msgspec.Struct, frozen=True):
    title: str
    summary: str
    mean_score: int


RULES_OF_THUMB = (
    RuleOfThumb("Random", "x", 9),
    RuleOfThumb("Best average", "x", 58),
    RuleOfThumb("Timed optimism", "x", 87),
)
