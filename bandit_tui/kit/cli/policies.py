"""Reads the policy that an option names: a built-in one, FILE.py or FILE.py:NAME."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from bandit_tui.core.policies.catalog import names_a_file
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.settings import Settings
from bandit_tui.kit.cli.output import say

if TYPE_CHECKING:
    from bandit_tui.core.runs.findings import Finding


def load_policy(spec: str, settings: Settings) -> Policy:
    if not names_a_file(spec):
        return settings.policy(spec)

    from bandit_tui.kit.own_policies.file_policy import policy_from_spec

    return policy_from_spec(spec)


def load_policies(specs: Sequence[str], settings: Settings) -> list[Policy]:
    return [load_policy(spec, settings) for spec in specs or [settings.rival]]


def say_finding(finding: "Finding") -> None:
    from bandit_tui.kit.own_policies.findings import finding_text

    if sys.stderr.isatty():
        click.echo("\r", err=True, nl=False)  # the note takes the place of a progress bar
    say(f"Note: {finding_text(finding)}")
