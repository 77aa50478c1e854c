"""Other people's code never runs unconfined unless someone has said so."""

from collections.abc import Sequence
from contextlib import suppress

from ladder.config.model import Config
from ladder.core.errors import UsageError, listed
from ladder.core.progress import ProgressListener
from ladder.entrants.find import Entry, read_entry
from ladder.entrants.house_bots import is_house_bot
from ladder.runtime.bot_files import UnusableFiles
from ladder.runtime.isolation import CURES, why_no_sandbox
from ladder.runtime.settings import RuntimeSettings


def check_trust(
    entries: Sequence[Entry], config: Config, runtime: RuntimeSettings, progress: ProgressListener
) -> None:
    """Raise UsageError unless each of these is confined, or may run without that."""
    if runtime.isolation != "sandbox" and config.settings.isolation in ("auto", "best"):
        strangers = [entry.name for entry in entries if not _may_run_unconfined(entry, config)]
        if strangers:
            why = f"{why_no_sandbox()}, so nothing would keep these bots from your files"
            raise UsageError(f"{config.source}: {why}: {listed(strangers, 5)}", *CURES)
        progress.notify(f"Using isolation: process, since {why_no_sandbox()}.")


def is_unchanged_house_bot(entry: Entry) -> bool:
    with suppress(UnusableFiles):
        return is_house_bot(read_entry(entry).files)
    return False


def _may_run_unconfined(entry: Entry, config: Config) -> bool:
    is_vouched_for = config.settings.isolation == "best" or entry.is_given_by_path
    never_runs = bool(entry.refusal)
    return is_vouched_for or never_runs or is_unchanged_house_bot(entry)
