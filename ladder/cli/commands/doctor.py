"""`ladder doctor`: examine this machine."""

import click

from ladder.output.terminal.doctor import print_machine
from ladder.runtime import machine
from ladder.runtime.toolchains import toolchain_findings


@click.command()
def doctor() -> None:
    print_machine(machine.sandbox_findings(), machine.usable_cpus(), toolchain_findings())
