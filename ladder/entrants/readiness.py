"""Whether a register's entries can be played or marked now, and what the organiser should know first."""

import os
import shlex
from collections.abc import Iterator

from ladder.config.model import Config
from ladder.core.errors import RunError, listed
from ladder.core.times import now, time_text
from ladder.entrants.entries_folder import EntriesFolder, has_register, open_entries


def why_not_ready(folder: EntriesFolder) -> str | None:
    """A final or a mark must not leave out an upload that came in time."""
    waiting = [one for one in folder.register.entrants.values() if one.awaited()]
    if not waiting:
        return None
    hosted = shlex.quote(
        os.path.relpath(folder.register.place.folder.parent / waiting[0].awaited()[0].config)
    )
    cure = f"let `ladder host {hosted}` check them"
    cure += ", or overrule them with `ladder entries restore` or `withdraw`"
    return f"these have uploads that are not checked: {listed([one.name for one in waiting])}; {cure}"


def ready_to_play(config: Config) -> tuple[Config, list[str]]:
    """Bring any register's entries up to date. Return the config with aliases in `exclude`, and warnings."""
    if not has_register(config):
        return config, []
    with open_entries(config, writing=True) as folder:
        if why := why_not_ready(folder):
            raise RunError(f"{config.source} cannot be played yet, since {why}")
        folder.bring_up_to_date()
        return folder.config_with_aliases(), list(_warnings_for_a_final(folder))


def _warnings_for_a_final(folder: EntriesFolder) -> Iterator[str]:
    hosting, config = folder.register.hosting, folder.config_with_aliases()
    if hosting.config == folder.config_key:
        return
    if hosting.deadline and now() < hosting.deadline:
        until = time_text(hosting.deadline)
        yield f"Warning: Uploads are open until {until}, so keep these results to yourself."
    if banned := [
        name for name in hosting.excluded if name not in config.exclude and folder.current(name).submission
    ]:
        yield f"Warning: {hosting.config} excludes these, but this config lets them play: {listed(banned)}."
