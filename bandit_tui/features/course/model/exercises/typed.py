"""Reads a typed answer: a number such as 0,35 or 35%, or an expression such as sqrt(2*ln(100)/8)."""

import ast
import math
import operator
import re
import sys
from contextlib import suppress

import simpleeval

from bandit_tui.core.errors import BanditError, quoted

LONGEST_ANSWER = 200  # characters
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,  # of floats, so it overflows at once where whole numbers would take for ever
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS = {
    "sqrt": math.sqrt,
    "ln": math.log,
    "log": math.log,
    "log10": math.log10,
    "exp": math.exp,
    "abs": abs,
    "ceil": math.ceil,
}
_SIGNS = {
    **dict.fromkeys("−–", "-"),
    **dict.fromkeys("×·⋅", "*"),
    **{"÷": "/", "^": "**", "²": "**2", "³": "**3", "√": "sqrt ", "½": "(1/2)", "⌈": "ceil(", "⌉": ")"},
}
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_TOKEN = re.compile(rf"log10|[a-z]+|{_NUMBER}|\*\*|\S", re.ASCII)
_THOUSANDS = r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d,])"
_HOW = "Type a number, or an expression such as sqrt(2*ln(100)/8)."


def readings_of(typed: str) -> list[float]:
    """Return what an answer may mean. That is one number, except that 1,250 may be thousands or a decimal."""
    if len(typed) > LONGEST_ANSWER:
        raise BanditError(f"An answer may have at most {LONGEST_ANSWER} characters.")
    text = re.sub(r"^(machine|[=≈≤])\s*", "", typed.strip().lower().translate(str.maketrans(_SIGNS)))
    text = text.replace(" in ", "/")  # the lessons write a chance as 1 in 90
    as_thousands = re.sub(_THOUSANDS, lambda found: found[0].replace(",", ""), text)
    readings = [_value_of(as_thousands)]
    if as_thousands != text:
        with suppress(BanditError):
            readings.append(_value_of(text))
    return readings


def _value_of(text: str) -> float:
    evaluator = simpleeval.SimpleEval(_OPERATORS, _FUNCTIONS, names={"e": math.e})
    expression = _as_python(re.sub(r"(?<=\d),(?=\d)", ".", text))
    try:
        value = float(evaluator.eval(expression))
    except (SyntaxError, TypeError, simpleeval.InvalidExpression):
        raise BanditError(f"That cannot be read. Check its brackets and signs. {_HOW}") from None
    except (ArithmeticError, ValueError):
        value = math.nan
    if not math.isfinite(value):
        raise BanditError(
            "That has no value: it divides by 0, is too large, or takes a root or ln where there is none."
        )
    return value


def _as_python(text: str) -> str:
    """Write arithmetic as Python does: 2 ln 5 becomes 2.0 * ln (5.0). Nothing but arithmetic gets through."""
    words: list[str] = []
    last = ""
    for token in _TOKEN.findall(text):
        is_a_number = re.fullmatch(_NUMBER, token, re.ASCII) is not None
        if not (is_a_number or token in (*_FUNCTIONS, "e", "**", *"+-*/()%")):
            raise BanditError(f"{quoted(token)} means nothing here. {_HOW}")
        follows_a_value = last in ("number", "e", ")", "%")
        if follows_a_value and token in (*_FUNCTIONS, "e", "("):
            words.append("*")
        word = "/ 100" if token == "%" else token
        if is_a_number:
            word = repr(min(float(token), sys.float_info.max))
        words.append(f"({word})" if last in _FUNCTIONS and (is_a_number or token == "e") else word)
        last = "number" if is_a_number else token
    return " ".join(words)
