"""Plain words on a game. Every one of them follows from that game's numbers."""

from bandit_tui.core.game import Game
from bandit_tui.core.regret import compare
from bandit_tui.core.text import counted
from bandit_tui.render.lines import Line, bold, line
from bandit_tui.render.notation import Notation


def headline(game: Game) -> Line:
    notation, rival = Notation.of(game.settings), game.policy("rival").title
    yours, theirs = (notation.total(game.total_loss(side), game.played) for side in ("you", "rival"))
    if game.finished:
        outcome = {"won": "You win!", "lost": f"{rival} wins.", "tied": "A tie."}
    else:
        outcome = {"won": "You lead.", "lost": f"{rival} leads.", "tied": "Tied so far."}
    ink = {"won": "you", "lost": "rival", "tied": ""}[game.result]
    rounds = counted(game.played, "round") if game.finished else f"{game.played:,} of {game.settings.rounds:,} rounds"
    return line(
        bold(outcome[game.result], ink),
        f" You {notation.words.verb} {yours} and {rival} {theirs} in {rounds}.",
    )


def luck_or_skill(game: Game) -> str:
    """Splits the margin between the players into better choices and better luck."""
    notation, rival = Notation.of(game.settings), game.policy("rival").title
    you, they = game.score("you"), game.score("rival")
    skill, luck = they.pseudo_regret - you.pseudo_regret, you.luck - they.luck
    chose_better = float(compare(they.pseudo_regret, you.pseudo_regret))
    was_luckier = float(compare(you.luck, they.luck))
    choices, fortune = notation.regret(abs(skill)), notation.regret(abs(luck))
    if not chose_better:
        if not was_luckier:
            return "Nothing between you: your choices were equally good, and so was your luck."
        return f"All luck: your choices were equally good, and luck gave {'you' if luck > 0 else rival} {fortune}."
    chooser, other = ("you", rival) if skill > 0 else (rival, "you")
    chose = f"{chooser} chose better by {choices}"
    if not was_luckier:
        return f"All skill: {chose}, and luck was even."
    if was_luckier == chose_better:
        return f"Mostly {'skill' if abs(skill) >= abs(luck) else 'luck'}: {chose}, and luck added {fortune}."
    if game.result == "tied":
        return f"Luck evened it out: {chose}, and luck gave {other} as much."
    if abs(skill) > abs(luck):
        return f"Skill beat luck: {chose}, though luck gave {other} {fortune}."
    return f"Luck beat skill: {chose}, but luck gave {other} {fortune}."
