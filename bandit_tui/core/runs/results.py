"""What a simulation finds. The fields are the keys of its JSON."""

import msgspec


class Curve(msgspec.Struct, frozen=True):
    """A policy's results by round. Each list has an entry for each `t`."""

    t: list[int]
    pseudo_regret: list[float]
    standard_error: list[float] | None
    percentile_5: list[float]
    percentile_95: list[float]
    best_share: list[float]  # of the runs, those that pull a best machine in round t
    best_share_standard_error: list[float] | None
    mean_loss: list[float]  # in round t
    mean_loss_standard_error: list[float] | None
    bound: list[float] | None = None


class PolicyResult(msgspec.Struct, frozen=True):
    """One policy's means over the runs, unless a name says otherwise. A single run has no standard error."""

    policy: str
    pseudo_regret: float
    standard_error: float | None
    median: float
    percentile_95: float
    regret: float
    luck_standard_error: float | None  # of pseudo_regret − regret, whose expectation is 0
    won_share: float  # of runs, by total loss against the first policy
    tied_share: float
    counts: list[float]
    counts_by_rank: list[float]
    bound: float | None
    counts_bound: list[float | None] | None
    curve: Curve
    worst_seed: int
    worst_pseudo_regret: float
    worst_command: str | None  # None if no command can open it


class Simulation(msgspec.Struct, frozen=True):
    seed: int
    runs: int
    rounds: int
    means: list[float] | None  # None if each run is dealt its own
    lai_robbins: float | None
    lai_robbins_counts: list[float | None] | None
    policies: list[PolicyResult]
