"""Let a student's id stand for their bot's name, in a command that takes one."""

import os
from contextlib import suppress
from pathlib import Path

from ladder.config.load import glance_at_config
from ladder.config.model import Config
from ladder.core.errors import LadderError
from ladder.store.locate import is_config, locate


def bot_in(config: Config, who: str) -> str:
    """Whatever is no id comes back as it is, and so does an id if the roster is not at hand."""
    if config.roster and not os.path.lexists(who):
        from ladder.course.enrolment import enrolment  # noqa: PLC0415 (slow to load, and a club needs none)

        with suppress(LadderError, OSError), enrolment(config, "look") as found:
            return found.bot_of(who)
    return who


def bot_at(where: Path, who: str) -> str:
    """For a command that takes WHERE."""
    with suppress(LadderError):
        if file := where if is_config(where) else locate(where).own_config():
            return bot_in(glance_at_config(file), who)
    return who
