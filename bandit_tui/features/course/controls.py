"""The line under a step's picture, which says what the learner can do now."""

from bandit_tui.features.course.steps import Ending, Experiment, Practice, Question, Step
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Span, TurnDial, button, dim, joined, line


def controls_line(step: Step, after_the_end: str) -> Line:
    parts: list[Line] = []
    onward = "Go on"
    if isinstance(step, Question):
        parts = _options(step)
    elif isinstance(step, Experiment):
        parts = [*_dials(step), [dim("↑↓ turn" + ("  ←→ switch" if len(step.dials) > 1 else ""))]]
    elif isinstance(step, Practice) and step.may_pull:
        parts = [line(Span(f"1-{step.live.settings.arms}", "key"), " or a click pulls")]
        onward = "Stop looking"
        if not step.open_ended and step.live.played:
            parts.append(button("f", f"Finish on machine {step.selected + 1}"))
    elif isinstance(step, Ending):
        onward = after_the_end
    if step.may_go_on:
        parts.append(button("Enter", onward, "enter"))
    return joined(parts, "   ")


def _options(question: Question) -> list[Line]:
    if question.answer is not None:
        return [[dim(f"You said: {question.options[question.answer]}")]]
    return [button(f"[{number}]", option, str(number)) for number, option in enumerate(question.options, 1)]


def _dials(experiment: Experiment) -> list[Line]:
    dials = []
    for position, dial in enumerate(experiment.dials):
        style = "you bold reverse" if position == experiment.chosen else "you"
        reading = Span(f"{dial.label} {short(dial.value, 4)}", style, TurnDial(position, 0))
        dials.append([Span("‹ ", "key", TurnDial(position, -1)), reading, Span(" ›", "key", TurnDial(position, 1))])
    return dials
