"""Find out which kinds of bot can play here, by having the starter bot of each play a match."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from ladder.config.model import Config, Format, Rating, Stop
from ladder.core.errors import LadderError
from ladder.core.progress import ProgressListener
from ladder.entrants.find import Entry
from ladder.games.registry import game_from
from ladder.runtime.build.build_folder import remove_folder
from ladder.runtime.machine import Finding
from ladder.runtime.toolchains import toolchain_findings
from ladder.scaffold.new_bot import write_bot
from ladder.store.folder import OutputFolder
from ladder.store.logs import open_logs
from ladder.tournament.load import Tournament
from ladder.tournament.loop import run_tournament
from ladder.tournament.prepare import RunOptions


def try_starter_bots(config: Config, progress: ProgressListener) -> list[Finding]:
    """One for each language, Python first. They play under the config's limits, beside its output."""
    installed = [Finding("python", True, "the same as ladder's"), *toolchain_findings(config.toolchains)]
    findings: list[Finding] = []
    with _scratch_near(config.output) as scratch, progress.step("languages tried"):
        for found in installed:
            progress.update(len(findings), len(installed), found.subject)
            if found.holds and (why := _why_it_cannot_play(found.subject, config, scratch)):
                found = Finding(found.subject, False, f"{found.detail}, but its bot did not play: {why}")
            findings.append(found)
    return findings


@contextmanager
def _scratch_near(output: Path) -> Iterator[Path]:
    """On the file system that a run would use, since the sandbox does not work with every one."""
    nearest = next(folder for folder in (output.absolute(), *output.absolute().parents) if folder.is_dir())
    try:
        scratch = Path(tempfile.mkdtemp(prefix=".ladder-doctor-", dir=nearest))
    except OSError:  # nor could a run write here
        scratch = Path(tempfile.mkdtemp(prefix="ladder-"))
    try:
        yield scratch
    finally:
        remove_folder(scratch)


def _why_it_cannot_play(language: str, config: Config, scratch: Path) -> str | None:
    bot = write_bot(language, game_from(config.game), language, scratch)
    entry = Entry(language, "doctor", bot)
    settings = replace(
        config.settings,
        isolation="best",
        format=Format("self-play"),
        deals=1,
        seed=0,
        trials=0,
        stop=Stop(),
        rating=Rating(config.settings.rating.method),
    )
    output = OutputFolder(scratch / f"{language}-results")
    trial = replace(config, settings=settings, output=output.folder, workers=1, roster=None)
    try:
        standings = run_tournament(Tournament(trial, [entry], [], []), RunOptions(), ProgressListener())
    except LadderError as error:
        return str(error.args[0]).removesuffix("; see `ladder doctor`")
    if not standings.forfeits:
        return None
    with open_logs(output.logs) as logs:
        return next(one.summary for one in logs.entries() if one.kind)
