"""Chooses the file to run among one student's files, from their text alone."""

from pathlib import PurePosixPath

from bandit_tui.core.errors import BanditError
from bandit_tui.core.text import printable
from bandit_tui.core.user_code.user_policy import Interface
from bandit_tui.features.marking.model.file_tree import CODE
from bandit_tui.features.marking.model.outline import Outline, outline_of
from bandit_tui.features.marking.model.submission import Submission, listed
from bandit_tui.kit.own_policies.leaving_out import FUNCTION


def policy_file(submission: Submission, interface: Interface, class_name: str | None = None) -> str:
    """Return the relative name of the .py file or notebook to run, or raise a `BanditError` that says why not."""
    if submission.problem:
        raise BanditError(submission.problem)
    names = [submission.main] if submission.main else [name for name in submission.files if name.lower().endswith(CODE)]
    outlines = {name: outline_of(submission.files[name], interface) for name in names}
    if class_name is None:
        candidates = _likeliest(_with_a_policy(outlines), outlines)
        advice = f"have a policy ({listed(candidates)}). In one only, add a last line: {FUNCTION} = YourClass"
    else:
        candidates = _likeliest(_with_the_class(outlines, class_name), outlines)
        advice = f"define {class_name} ({listed(candidates)}). Hand in only one of them"
    if len(candidates) > 1:
        raise BanditError(printable(f"several files {advice}"))
    return candidates[0]


def _with_a_policy(outlines: dict[str, Outline]) -> list[str]:
    imported = frozenset().union(*(outline.imports for outline in outlines.values()))
    for name, outline in outlines.items():
        if outline.may_hide_a_policy and PurePosixPath(name).stem not in imported and not _is_exported(name, outlines):
            return [name]  # it may be the very one, and running it will say what is wrong
    classes = frozenset().union(*(outline.classes for outline in outlines.values()))
    with_a_class = [name for name, outline in outlines.items() if outline.classes or outline.bases & classes]
    with_a_class = [name for name in with_a_class if not _is_only_a_base(name, outlines)] or with_a_class
    named = [name for name, outline in outlines.items() if outline.names_a_policy]
    if len(named) == 1:
        return named
    # If no file shows a policy, running the likeliest will say why.
    return with_a_class or named or [max(outlines, key=lambda name: _promise(name, outlines[name], imported))]


def _promise(name: str, outline: Outline, imported: frozenset[str]) -> tuple[bool, bool, bool, int]:
    return (
        outline.may_hide_a_policy,
        bool(outline.bases),
        PurePosixPath(name).stem not in imported,
        len(outline.defined),
    )


def _is_only_a_base(name: str, outlines: dict[str, Outline]) -> bool:
    """Tell whether another file imports this one and derives a class from it."""
    modules = set(PurePosixPath(name).with_suffix("").parts)
    defined = outlines[name].defined
    return any(each.imports & modules and each.bases & defined for other, each in outlines.items() if other != name)


def _with_the_class(outlines: dict[str, Outline], class_name: str) -> list[str]:
    if defining := [name for name, outline in outlines.items() if class_name in outline.defined]:
        return defining
    if broken := [name for name, outline in outlines.items() if outline.is_broken]:
        return [max(broken, key=lambda name: outlines[name].may_hide_a_policy)]
    if borrowing := [name for name, outline in outlines.items() if class_name in outline.borrowed]:
        return borrowing[:1]
    if len(outlines) == 1 and all("*" in outline.borrowed for outline in outlines.values()):
        return list(outlines)
    others = sorted({name for outline in outlines.values() for name in outline.classes})
    found = f", only {listed(others)}" if others else ""
    raise BanditError(printable(f"no file defines the class {class_name}{found}"))


def _likeliest(candidates: list[str], outlines: dict[str, Outline]) -> list[str]:
    """Leave out tests, exported notebooks and exact copies, and prefer a file named policy."""
    candidates = [name for name in candidates if not _is_a_test(name)] or candidates
    candidates = [name for name in candidates if not _is_exported(name, outlines)] or candidates
    candidates = [name for name in candidates if PurePosixPath(name).stem == FUNCTION] or candidates
    distinct: dict[int, str] = {}
    for name in sorted(candidates, key=lambda name: (name.count("/"), name)):
        distinct.setdefault(outlines[name].fingerprint, name)
    return list(distinct.values())


def _is_a_test(name: str) -> bool:
    return PurePosixPath(name).name.startswith(("test_", "tests."))


def _is_exported(name: str, outlines: dict[str, Outline]) -> bool:
    """Tell whether this is a notebook with a policy in a .py file of the same name."""
    export = outlines.get(str(PurePosixPath(name).with_suffix(".py")))
    return name.lower().endswith(".ipynb") and export is not None and export.has_a_policy
