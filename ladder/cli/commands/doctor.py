"""`ladder doctor`: examine this machine."""

from pathlib import Path

import click

from ladder.cli import options
from ladder.config.load import load_config
from ladder.runtime import machine
from ladder.scaffold.doctor import try_starter_bots
from ladder.terminal.doctor import print_machine
from ladder.terminal.progress import TerminalProgress


@click.command(
    epilog=(
        "With a CONFIG, the test bots play with that config's limits and toolchains, on the disk that"
        " holds its output."
    )
)
@click.argument("config", type=options.PATH, required=False)
def doctor(config: Path | None) -> None:
    languages = try_starter_bots(load_config(config or {"game": "thieves"}), TerminalProgress())
    print_machine(machine.sandbox_findings(), machine.usable_cpus(), languages)
