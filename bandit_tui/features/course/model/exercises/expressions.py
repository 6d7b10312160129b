"""Reads a typed answer, such as 35%, sqrt(2 ln(100)/8) or exp(-n eps^2/(2 sigma^2)), and works out its value.

What two people could mean in two ways is not read, but asked about.
"""

import math
import operator
import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import cache
from typing import TypeAlias

import msgspec
from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput

from bandit_tui.core.errors import BanditError, quoted

LONGEST_ANSWER = 200  # characters

_FUNCTIONS: dict[str, Callable[[float], float]] = {
    **{"sqrt": math.sqrt, "log10": math.log10, "ln": math.log, "log": math.log},
    **{"exp": math.exp, "abs": abs, "ceil": math.ceil},
}
# Each symbol, and the ways to type it. Where one spelling begins another, the longer comes first.
SYMBOLS = {
    "E[Y]": r"E ?\( ?[Yy] ?\)",
    "E[nᵢ]": r"E ?\( ?[nN](?:_?i)?(?:\(T\))? ?\)",
    "σ": r"σ|(?i:sigma)",
    "λ": r"λ|(?i:lambda)",
    "ε": r"ε|(?i:varepsilon|epsilon|eps)",
    "Var(X)": r"(?i:var(?: ?\(X\))?)",
    "α": r"α|(?i:alpha)",
    "δ": r"δ|delta",
    "Δ": r"(?:Δ|∆|Delta)(?:_?i)?",
    "π": r"π|(?i:pi)",
    "n": r"n(?:_?i)?(?: ?\((?:T|t ?- ?1|t)\))?",
    **{letter: rf"{letter}(?:_?i)?" for letter in "mw"},
    **{letter: letter for letter in "abtTze"},
}
CONSTANTS = {"e": math.e, "π": math.pi}
_ANY_FUNCTION = "|".join(_FUNCTIONS)
# Each rule binds more tightly than the one above it.
_GRAMMAR = rf"""
    ?sum: product | sum "+" product -> add | sum "-" product -> subtract
    ?product: signed | product "*" signed -> multiply | product "/" signed -> divide
    ?signed: factors | "-" signed -> negate | "+" signed
    ?factors: factor | factors factor -> side_by_side
    ?factor: atom | atom "^" operand -> power | FUNCTION operand -> call
    ?operand: factor | "-" operand -> negate | "+" operand
    ?atom: NUMBER -> number | SYMBOL -> symbol | atom "%" -> percent | brackets | CALLED brackets -> call
        | "frac" brackets brackets -> fraction
    brackets: "(" sum ")"

    CALLED.3: /({_ANY_FUNCTION})(?= ?\()/i
    FUNCTION.2: /{_ANY_FUNCTION}/i
    SYMBOL: /{"|".join(SYMBOLS.values())}/
    NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?/
    %ignore " "
"""
_OPERATIONS: dict[str, tuple[str, Callable[..., float]]] = {  # how each is written, and what it does
    "add": ("{} + {}", operator.add),
    "subtract": ("{} − {}", operator.sub),
    "multiply": ("{}·{}", operator.mul),
    "side_by_side": ("{}·{}", operator.mul),
    "divide": ("{} / {}", operator.truediv),
    "fraction": ("({} / {})", operator.truediv),
    "power": ("{}^{}", math.pow),  # of floats, so it overflows at once where whole numbers would take for ever
    "negate": ("−{}", operator.neg),
    "percent": ("{}%", lambda value: value / 100),
    "brackets": ("({})", float),
}
_SIGNS = {
    **dict.fromkeys("−–", "-"),
    **dict.fromkeys("×·⋅∙", "*"),
    **dict.fromkeys("[{", "("),
    **dict.fromkeys("]}⌉", ")"),
    **{"÷": "/", "⁄": "/", "√": " sqrt ", "⌈": " ceil("},
}
_FRACTION = "[¼-¾⅐-⅞]"
_THOUSANDS = r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d,])"

_Node: TypeAlias = Tree[Token]


class TwoReadings(BanditError):
    """An answer may mean either of two things, which the message names."""


class Expression(msgspec.Struct, frozen=True):
    tree: _Node

    @property
    def written(self) -> str:
        """The expression with the signs and brackets that show how it was read."""
        return _written(self.tree)

    @property
    def symbols(self) -> set[str]:
        """The symbols whose values it needs."""
        return {_written(node) for node in self.tree.find_data("symbol")} - set(CONSTANTS)

    def value(self, values_of_symbols: Mapping[str, float] = {}) -> float:
        try:
            value = _value(self.tree, {**CONSTANTS, **values_of_symbols})
        except (ArithmeticError, ValueError):
            value = math.nan
        if not math.isfinite(value):
            raise BanditError(
                "That has no value: it divides by 0, is too large, or takes a root or ln where there is none."
            )
        return value


def read_expression(typed: str) -> Expression:
    if len(typed) > LONGEST_ANSWER:
        raise BanditError(f"An answer may have at most {LONGEST_ANSWER} characters.")
    text = _with_decimal_points(_in_plain_signs(typed))
    try:
        tree = _parser().parse(text)
    except UnexpectedCharacters as error:
        words = (word[0] for word in re.finditer(r"[^\W\d]+", text) if word.start() <= error.column - 1 < word.end())
        raise BanditError(f"{quoted(next(words, error.char))} means nothing here.") from None
    except UnexpectedInput:
        raise BanditError("That cannot be read. Check its brackets and signs.") from None
    for node in tree.iter_subtrees():
        _check_that_it_is_plain(node)
    return Expression(tree)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr")


def _in_plain_signs(typed: str) -> str:
    """Write the signs of print, and of other keyboards, as the grammar has them."""
    text = re.sub(
        r"[\N{SUPERSCRIPT PLUS SIGN}⁻]?[⁰¹²³⁴-⁹]+", lambda raised: f"^({raised[0]})", typed.replace("_{i}", "_i")
    )
    text = re.sub(r"(?<![\d.,])0·(?=\d)", "0.", text)  # a raised decimal point
    text = re.sub(rf"(?<![\d.,])(\d+) ?({_FRACTION})", r"(\1+\2)", text)  # as in 1½
    text = re.sub(_FRACTION, r"(\g<0>)", text)
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans(_SIGNS))
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), " ".join(text.split()))
    text = re.split(r"[=≈≤~]", text)[-1].strip()  # as in u = 142
    text = re.sub(r"^machine| ?pulls$|\\(left|right|,)|\$", "", text, flags=re.IGNORECASE)
    text = re.sub(r"(?<![a-zA-Z(])x(?![a-zA-Z])|\\cdot|\\times", "*", text.replace("**", "^")).replace("\\", " ")
    return text.replace(" in ", "/")  # the lessons write a chance as 1 in 90


def _with_decimal_points(text: str) -> str:
    """Take out the commas between thousands, and turn a decimal comma into a point."""
    if spaced := re.search(r"([\d.]+) e([+-]\d+)", text):
        raise _either(f"{spaced[1]}e{spaced[2]}", f"{spaced[1]}·e {spaced[2]}")
    for number in re.finditer(_THOUSANDS, text):
        if number[0].count(",") == 1 and not text.startswith(".", number.end()):
            raise _either(number[0].replace(",", ""), number[0].replace(",", "."))
    text = re.sub(_THOUSANDS, lambda number: number[0].replace(",", ""), text)
    return re.sub(r"(?<=\d),(?=\d)", ".", text)


def _either(one: str, other: str) -> TwoReadings:
    return TwoReadings(f"Do you mean {one} or {other}? Retype that part.")


def _check_that_it_is_plain(node: _Node) -> None:
    """Ask about a product or a quotient whose sides could be grouped in another way."""
    if node.data not in ("side_by_side", "divide"):
        return
    left, right = _parts(node)
    if node.data == "side_by_side" and re.match(r"[\d.]", _written(right)):
        raise BanditError(f"Put a sign such as * or ^ before {_written(right)}.")
    divisor = _parts(right)[0] if right.data == "negate" else right
    if node.data == "divide" and divisor.data == "side_by_side":  # as in 1/2σ
        while divisor.data == "side_by_side":
            divisor = _parts(divisor)[0]
        before, first, rest = _written(right).partition(_written(divisor))
        raise _either(f"{_written(left)} / ({_written(right)})", f"({_written(left)} / {before}{first}){rest}")
    if loose := _loose_end(left, is_divided=node.data == "divide"):
        rest = _OPERATIONS[node.data][0].format("", _written(right))
        operand = _written(_parts(loose)[-1])
        before = f"{loose.children[0]}" if loose.data == "call" else f"{_written(_parts(loose)[0])}^"
        raise _either(f"{before}({operand}{rest})", f"{before}({operand}){rest}")


def _loose_end(node: _Node, is_divided: bool) -> _Node | None:
    """Return the call or the power at a node's right end, if what follows could be meant as a part of it."""
    if node.data in ("number", "symbol", "percent", "brackets", "fraction"):
        return None
    last = _parts(node)[-1]
    if node.data == "call" and last.data != "brackets":
        is_as_in_print = is_divided and last.data == "symbol"  # ln t / n, as opposed to ln 1/δ
        return None if is_as_in_print else node
    if node.data == "power" and last.data != "brackets":
        is_as_in_print = last.data == "number" and _written(last) != "1"  # ε^2/2, as opposed to n^1/2 and e^-n/2
        return None if is_as_in_print else node
    return _loose_end(last, is_divided)


def _parts(node: _Node) -> list[_Node]:
    return [child for child in node.children if isinstance(child, Tree)]


def _written(node: _Node) -> str:
    token = str(node.children[0])
    if node.data == "number":
        return token
    if node.data == "symbol":
        return next(symbol for symbol, spellings in SYMBOLS.items() if re.fullmatch(spellings, token))
    parts = _parts(node)
    texts = [_written(part) for part in parts]
    is_one_piece = parts[-1].data == "brackets" or (node.data == "power" and parts[-1].data in ("number", "symbol"))
    if node.data in ("call", "power") and not is_one_piece:
        texts[-1] = f"({texts[-1]})"
    if node.data == "call":
        return token.lower() + texts[0]
    if node.data == "multiply" and parts[0].data == "divide":  # or a / b·c would look like a / (b·c)
        texts[0] = f"({texts[0]})"
    if node.data == "multiply" and texts[0][-1].isdigit() and texts[1][0].isdigit():  # 0·5 could be a decimal
        return " × ".join(texts)
    if node.data == "power" and re.fullmatch(r"\(\d+\)", texts[1]):  # which was typed as ²
        texts[1] = texts[1].strip("()")
    return _OPERATIONS[node.data][0].format(*texts)


def _value(node: _Node, values_of_symbols: Mapping[str, float]) -> float:
    if node.data == "number":
        return float(_written(node))
    if node.data == "symbol":
        return values_of_symbols[_written(node)]
    values = [_value(part, values_of_symbols) for part in _parts(node)]
    if node.data == "call":
        return float(_FUNCTIONS[str(node.children[0]).lower()](*values))
    return _OPERATIONS[node.data][1](*values)
