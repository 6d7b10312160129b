"""A study: one simulation, or one for each value of a swept setting. The command and the API both run it."""

import math
from collections.abc import Callable, Sequence

import msgspec
from msgspec.structs import replace

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError
from bandit_tui.core.options import Options, overlay
from bandit_tui.core.parsing import as_typed, parse_number, parse_numbers
from bandit_tui.core.policies.catalog import spec_with
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.progress import Progress, part
from bandit_tui.core.runs.results import PolicyResult
from bandit_tui.core.runs.runner import Simulated, run_simulation
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import Names, canonical_name, folded
from bandit_tui.core.user_code.findings import Tell
from bandit_tui.core.user_code.user_policy import UserPolicy
from bandit_tui.storage.scenarios import load_scenario

GAP = "gap"
GAME_SETTINGS = {"alpha": ("α",), "sigma": ("σ",), "noise": (), "rounds": (), "arms": (), GAP: ()}
_WHOLE = ("rounds", "arms")
MOST_VALUES = 100
_FOR_POLICIES = ("alpha", "sigma")  # the settings of a game that only policies read
_GAME_SPELLINGS = {folded(spelling) for name, others in GAME_SETTINGS.items() for spelling in (name, *others)}


class Sweep(msgspec.Struct, frozen=True):
    """A setting of the game or a parameter of policies, and the values that it takes."""

    name: str
    values: tuple[float, ...]
    doubles: bool = False  # it was given as LOW..HIGH

    @classmethod
    def parse(cls, text: str) -> "Sweep":
        """Read `NAME=V,V,…`, or `NAME=LOW..HIGH` for values that double."""
        name, equals, typed_values = (part.strip() for part in text.partition("="))
        if not equals:
            raise BanditError("--sweep takes a name and its values, as in: --sweep alpha=0.5,1,2")
        low, dots, high = typed_values.partition("..")
        if dots:
            ends = [parse_number(f"each end of the values of {name}", end) for end in (low, high)]
            return cls.of(name, _doubling(*ends), doubles=True)
        return cls.of(name, parse_numbers(f"the values of {name}", typed_values))

    @classmethod
    def of(cls, name: str, values: Sequence[float], doubles: bool = False) -> "Sweep":
        limits.check_whole("the number of values in --sweep", len(values), 1, MOST_VALUES)
        for value in values:
            limits.check_number(name, value)
        return cls(GAP if name == "Δ" else name, tuple(values), doubles)  # other names ignore case, but δ is no gap

    def named(self, names: Names) -> "Sweep":
        """Return the sweep under the one of `names` that was meant."""
        name = canonical_name("setting to sweep", self.name, names)
        if name not in _WHOLE:
            return replace(self, name=name)
        for value in self.values:
            limits.check_count(name, value)
        return replace(self, name=name, values=tuple(map(int, self.values)))

    @property
    def is_whole(self) -> bool:
        return self.name in _WHOLE

    def check_is_free(self, options: Options) -> None:
        """Refuse to sweep a setting that the stakes or the opening of these options fix."""
        if self.name == "rounds" and options.stakes:
            raise BanditError("--sweep cannot vary rounds in a game with stakes, since the stakes add up to its rounds")
        if self.name == "arms" and (options.opening or options.records):
            raise BanditError(
                "--sweep cannot vary arms in a game with an opening, since the opening has an entry for each machine"
            )

    def settings(self, given: Options, resolve: Callable[[Options], Settings]) -> list[Settings]:
        """Return the settings for each value, which differ in nothing else. All are checked before any is played."""
        option = "means" if self.name == GAP else self.name
        if getattr(given, option) is not None:
            raise BanditError(f"--{option} and --sweep {self.name} contradict each other; give one of them")
        # As options, noise and sigma are each other's default, so the one that is not swept must be held.
        if self.name == "sigma":
            given = replace(given, noise=resolve(given).noise)
        elif self.name == "noise":
            given = replace(given, sigma=_with_noise_to_vary(resolve(given)).sigma)
        found = []
        for value in self.values:
            limits.check_not_negative(self.name, value)
            try:
                if self.name == GAP:
                    found.append(_with_gap(resolve(given), value, shuffle=given.shuffle is not False))
                else:
                    found.append(resolve(replace(given, **{self.name: value})))
            except BanditError as error:
                raise BanditError(f"with {self.name} = {as_typed(value)}: {error}") from None
        return found


def _doubling(low: float, high: float) -> list[float]:
    if not 0 < low <= high < math.inf:
        raise BanditError("LOW..HIGH doubles from LOW up to HIGH, so LOW must be above 0 and no more than HIGH")
    steps = round(math.log2(high) - math.log2(low))
    if not math.isclose(math.ldexp(low, steps), high):
        raise BanditError(
            f"LOW..HIGH doubles at each step, and doubling {as_typed(low)} never gives {as_typed(high)}. "
            "List other values with commas between them"
        )
    return [math.ldexp(low, step) for step in range(steps + 1)]


def _with_noise_to_vary(settings: Settings) -> Settings:
    if settings.noise is None:
        raise BanditError(
            "these machines have no noise to vary; give --family gaussian, "
            "or --sweep sigma for the noise that the policies believe in"
        )
    return settings


def _with_gap(settings: Settings, gap: float, shuffle: bool) -> Settings:
    """List one machine that is better than the others by `gap`. Unless shuffled, it is first, and so wins every tie."""
    if settings.family is None:
        raise BanditError("machines that are listed one by one have no gap to vary; give a family in their place")
    best = 0.0
    if settings.kind == "bernoulli":
        limits.check_probability("the gap of Bernoulli machines", gap)
        best = 0.5 - gap / 2
    changed = replace(settings, means=(best, *[best + gap] * (settings.arms - 1)), shuffle=shuffle)
    changed.check(limits.SIMULATION)
    return changed


class StudyRequest(msgspec.Struct, frozen=True):
    """The game and the policies of a study, before any sweep changes them."""

    given: Options
    scenario: str | None
    resolve: Callable[[Options], Settings]
    load: Callable[[Settings], list[Policy]]


class Point(msgspec.Struct, frozen=True):
    """One simulation of a study."""

    settings: Settings
    policies: list[Policy]
    places: list[int]  # of these policies, among all of the study's
    sweep: Sweep | None = None
    value: float = 0


class StudyPlan(msgspec.Struct, frozen=True):
    sweeps: list[Sweep]
    names: list[str]  # of the policies, without the parameter that is swept
    points: list[Point]
    labels: list[str] = []  # that the user gave the policies, to stand in place of their names


class Study(msgspec.Struct, frozen=True):
    plan: StudyPlan
    simulations: list[Simulated]  # for each point

    @property
    def first(self) -> Simulated:
        return self.simulations[0]

    @property
    def played_points(self) -> list[tuple[Point, Simulated]]:
        """Each point with its simulation."""
        return list(zip(self.plan.points, self.simulations, strict=True))

    def results_of(self, place: int) -> list[tuple[Point, PolicyResult]]:
        """Return one policy's result at each point that it played."""
        return [
            (point, simulated.report.policies[point.places.index(place)])
            for point, simulated in self.played_points
            if place in point.places
        ]


def plan_study(request: StudyRequest, sweeps: Sequence[Sweep]) -> StudyPlan:
    """Return the simulations that a request and its sweeps lead to. All are checked before any is played."""
    if len(sweeps) == 1 and folded(sweeps[0].name) in _GAME_SPELLINGS:
        return _sweep_of_the_game(request, sweeps[0].named(GAME_SETTINGS))
    settings = request.resolve(request.given)
    policies = request.load(settings)
    if sweeps:
        return _sweeps_of_parameters(settings, policies, sweeps)
    return StudyPlan([], _specs(policies), [Point(settings, policies, list(range(len(policies))))])


def run_study(plan: StudyPlan, runs: int, jobs: int | None, progress: Progress, tell: Tell, keeps_runs: bool) -> Study:
    simulations = []
    for done, point in enumerate(plan.points):
        its_part = part(progress, done / len(plan.points), (done + 1) / len(plan.points))
        simulated = run_simulation(point.settings, point.policies, runs, jobs, its_part, tell, keeps_runs)
        if plan.labels:
            results = zip(point.places, simulated.report.policies, strict=True)
            labelled = [replace(result, policy=plan.labels[place]) for place, result in results]
            simulated = replace(simulated, report=replace(simulated.report, policies=labelled))
        simulations.append(simulated)
    return Study(plan, simulations)


def _sweep_of_the_game(request: StudyRequest, sweep: Sweep) -> StudyPlan:
    given = request.given
    sweep.check_is_free(given)
    if request.scenario is not None:
        scenario = load_scenario(request.scenario)
        sweep.check_is_free(scenario)
        given = replace(given, shuffle=overlay(given, scenario).shuffle)
    points = []
    for value, settings in zip(sweep.values, sweep.settings(given, request.resolve), strict=True):
        loaded = request.load(settings)
        _check_who_has(sweep.name, loaded, settings)
        policies = [_following_the_game(policy, sweep.name, value) for policy in loaded]
        points.append(Point(settings, policies, list(range(len(policies))), sweep, value))
    return StudyPlan([sweep], _specs(loaded), points)


def _check_who_has(name: str, policies: Sequence[Policy], settings: Settings) -> None:
    """Refuse to sweep an α or a σ that no policy reads, or another setting whose name a policy's parameter has too."""
    own = [each for each in policies if isinstance(each, UserPolicy) and name in each.open_parameters()]
    if name in _FOR_POLICIES:
        if not own and not any(name in each.read_from_the_game(settings.rules) for each in policies):
            raise BanditError(f"no policy leaves {name} open for a sweep")
    elif own:
        raise BanditError(
            f"both the game and {own[0].spec} have {name}. To sweep the game's, hold the policy's fixed, as in "
            f"{spec_with(own[0].spec, f'{name}=VALUE')}. To sweep the policy's, give it another name"
        )


def _following_the_game(policy: Policy, name: str, value: float) -> Policy:
    """Pass α or σ on to someone's own policy that has such a parameter. A built-in one reads it from the game."""
    if isinstance(policy, UserPolicy) and name in _FOR_POLICIES and name in policy.open_parameters():
        return policy.with_arguments(f"{name}={as_typed(value)}")
    return policy


def _sweeps_of_parameters(settings: Settings, policies: list[Policy], typed: Sequence[Sweep]) -> StudyPlan:
    open_parameters = [policy.open_parameters() for policy in policies]
    names = {name: others for each in (*open_parameters, GAME_SETTINGS) for name, others in each.items()}
    sweeps = [_named_among(sweep, names, policies) for sweep in typed]
    for sweep in sweeps:
        if sweep.name in GAME_SETTINGS and sweep.name not in _FOR_POLICIES:
            raise BanditError(f"a sweep of {sweep.name} changes the game, so it cannot stand beside another sweep")
        if not any(sweep.name in its_own for its_own in open_parameters):
            raise BanditError(f"no policy leaves {sweep.name} open for a sweep")

    taken = [_sweeps_taken(policy, its_own, sweeps) for policy, its_own in zip(policies, open_parameters, strict=True)]

    points = []
    for sweep in sweeps:
        places = [place for place, its_sweeps in enumerate(taken) if sweep in its_sweeps]
        for value in sweep.values:
            varied = [
                _with_parameter(policies[place], sweep.name, value, settings)
                if sweep.name in open_parameters[place]
                else policies[place]
                for place in places
            ]
            points.append(Point(settings, varied, places, sweep, value))
    return StudyPlan(sweeps, _specs(policies), points)


def _sweeps_taken(policy: Policy, open_parameters: Names, sweeps: list[Sweep]) -> list[Sweep]:
    """Return the policy's own sweep. One with nothing to vary joins them all, as something to compare with."""
    its_own = [sweep for sweep in sweeps if sweep.name in open_parameters]
    if len(its_own) > 1:
        first, second = its_own[0].name, its_own[1].name
        if first == second:
            raise BanditError(f"{first} is swept twice; give all its values in one sweep")
        example = spec_with(policy.spec, f"{second}=VALUE")
        raise BanditError(f"{policy.spec} has both {first} and {second}. Hold one of them fixed, as in {example}")
    return its_own or sweeps


def _named_among(sweep: Sweep, names: Names, policies: Sequence[Policy]) -> Sweep:
    is_held = any(f"{before}{sweep.name}=" in policy.spec for policy in policies for before in ":,")
    if is_held and sweep.name not in names:
        raise BanditError(f"no policy leaves {sweep.name} open for a sweep; take it out of the policy that is to vary")
    return sweep.named(names)


def _with_parameter(policy: Policy, name: str, value: float, settings: Settings) -> Policy:
    listed = f"{name}={as_typed(value)}"
    if isinstance(policy, UserPolicy):
        return policy.with_arguments(listed)
    return settings.player_policy(spec_with(policy.spec, listed))


def _specs(policies: Sequence[Policy]) -> list[str]:
    return [policy.spec for policy in policies]
