"""`proof`."""

import click


@click.command()
def proof() -> None:
    """See the proof of UCB's guarantee on real runs."""
