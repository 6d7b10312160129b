"""Sheets, their solutions and the summary, in every form."""

import re
from pathlib import Path

import pytest

from bandit_tui.features.course.handouts import formula_in_latex
from bandit_tui.features.course.model.exercises.kinds import KINDS
from bandit_tui.features.course.model.sheet import make_sheet, parse_lessons
from bandit_tui.features.course.model.summary import all_results
from tests.features.course.test_exercises import BY_HAND


def test_a_sheet_is_the_same_for_a_seed_in_every_form(cli):
    report = cli("learn --exercises 30 --seed 4 --json").json
    sheet = report["exercises"]
    assert {each["kind"] for each in sheet} == set(KINDS)
    by_hand = [BY_HAND[each["kind"]](each["given"]) for each in sheet]
    assert [each["answer"] for each in sheet] == pytest.approx(by_hand, abs=1e-6)
    assert cli("learn --exercises 30 --seed 5 --json").json["exercises"] != sheet
    questions, _, solutions = cli("learn --exercises 30 --seed 4").out.replace("\\", "").partition("# Solutions")
    assert all(each["question"] in questions and each["solution"] in solutions for each in sheet + report["theory"])
    cli("learn --exercises 30 --seed 4 --output a.md")
    markdown = Path("a.md").read_text(encoding="utf-8")
    assert len(re.findall(r"^\d+\. ", markdown, re.MULTILINE)) == 2 * (30 + 15)
    assert all(f"{each['given']['epsilon']:g}" in markdown for each in sheet if "epsilon" in each["given"])


def test_a_sheet_keeps_to_its_lessons_and_has_statements_and_proofs(cli):
    report = cli("learn --exercises 6 --lessons 3,14 --json").json
    assert {each["kind"] for each in report["exercises"]} == {"regret", "markov", "chebyshev"}
    theory = cli("learn --exercises 4 --lessons 3 --json").json["theory"]
    assert [each["question"].split()[:3] for each in theory] == [
        ["Define", "the", "regret"],
        ["State", "the", "regret"],
    ]
    assert "Derivation: By definition" in theory[1]["solution"]


@pytest.mark.parametrize("lesson", range(1, 18))
def test_every_lesson_makes_a_sheet(lesson, cli):
    assert len(cli(f"learn --exercises 3 --lessons {lesson} --json").json["exercises"]) == 3


@pytest.mark.parametrize("typed", ["3,5-7", "3, 5 – 7", "7-5 3,", "3;5;6;7"])
def test_lessons_are_read_as_people_type_them(typed):
    assert parse_lessons(typed) == {3, 5, 6, 7}


def test_solutions_of_their_own_leave_neither_an_answer_nor_the_seed_on_the_sheet(cli):
    cli("learn --exercises 8 --seed 4321 --output both.md")
    cli("learn --exercises 8 --seed 4321 --output sheet.md --solutions key.md")
    both, sheet, key = (Path(f"{name}.md").read_text(encoding="utf-8") for name in ("both", "sheet", "key"))
    assert f"{sheet}\n{key}" == both
    assert ("Solutions" in sheet, "4321" in sheet, key.startswith("# Solutions")) == (False, False, True)
    assert "Solutions" not in cli("learn --exercises 8 --solutions other.tex").out


@pytest.mark.parametrize("command", ["--exercises 200 --seed 1 --output", "--summary"])
@pytest.mark.parametrize("name", ["a.tex", "a.md"])
def test_a_file_has_all_its_mathematics_in_latex(command, name, cli):
    assert cli(f"learn {command} {name}").code == 0
    text = Path(name).read_text(encoding="utf-8")
    assert re.findall(r"[^\x00-\x7f]", text) == []
    assert (text.count("{") == text.count("}"), text.count("$") % 2) == (True, 0)
    assert re.findall(r"[_^%&]|(?<!^)#", re.sub(r"\$.*?\$", "", text), re.MULTILINE) == []
    assert r"\sigma \sqrt{\frac{2\alpha \ln t}{n" in text


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        ("exp(−n·ε² / (2σ²))", r"\exp \left(-\frac{n\varepsilon^2}{2\sigma^2}\right)"),
        ("Δᵢ = mᵢ − m*", r"\Delta_i = m_i - m^\ast"),
        ("t^(1−α) ≤ 2·√25·1.5e−05", r"t^{1-\alpha} \le 2\sqrt{25}\cdot 1.5\cdot 10^{-05}"),
        ("(f + 1) / (n + 2)", r"\frac{f + 1}{n + 2}"),
        ("2·3·ln 50 / 4", r"\frac{2\cdot 3\ln 50}{4}"),
    ],
)
def test_a_formula_is_set_as_in_print(formula, latex):
    assert formula_in_latex(formula) == latex


def test_the_summary_names_every_result(cli):
    cli("learn --summary a.md")
    text = Path("a.md").read_text(encoding="utf-8")
    names = "Regret decomposition|Markov|Chebyshev|Chernoff|Hoeffding|Union bound|Regret bound|The Gaussian tail"
    names += "|The Gaussian's moment|The variance is at most|An exponential|UCB with a fixed confidence level"
    assert [name for name in names.split("|") if f"**{name}" not in text] == []
    assert "already exists" in cli("learn --summary a.md").refusal


def test_a_short_sheet_repeats_no_question():
    for seed in range(30):
        questions = [item.question for item in make_sheet(4, seed, {11}).items]
        assert len(set(questions)) == len(questions)


def test_every_result_with_a_proof_has_a_question():
    assert [key for key, result in all_results().items() if result.proof and not result.ask] == []
