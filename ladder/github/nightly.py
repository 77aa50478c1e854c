"""Play every ladder, and write the job's summary and the site to publish."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from time import monotonic

from ladder.config.load import load_config, named_game
from ladder.core.errors import RunError, UsageError
from ladder.core.escaping import markdown
from ladder.github.ladders import SET_SECRET, Ladder, LadderFailure, for_each
from ladder.store.store import open_store
from ladder.terminal.streams import write_data
from ladder.tournament.master_seed import fingerprint_of, given_secret
from ladder.web.kept_replays import (
    back_up_list_of_replays,
    restore_list_of_replays,
)
from ladder.web.site import LadderLink, write_ladder_index

_SITE = Path("results/_site")
_LARGEST_SITE = 10**9  # bytes
_WARNING_BYTES = 2000
_SUMMARY_BYTES = 2**20 - 2 * _WARNING_BYTES  # GitHub drops a step's whole summary above 1 MiB
_CUT_SHORT = b"\n\nCut short: the report has the rest.\n"


def play_ladders(ladders: Sequence[Ladder], seconds: float, new_secret: bool) -> list[LadderFailure]:
    """The site has every ladder whose store opens, even if its run failed."""
    deadline = monotonic() + seconds
    shutil.rmtree(_SITE, ignore_errors=True)

    def play(ladder: Ladder) -> None:
        # What one ladder leaves of its time goes to those after it.
        ladders_left = len(ladders) - ladders.index(ladder)
        _play(ladder, max(1, deadline - monotonic()) / ladders_left, new_secret)

    failures = for_each(ladders, play)
    failed = [failure.ladder for failure in failures]
    _warn("These failed, so they are not up to date", failures)
    readable = [
        ladder for ladder in ladders if ladder.restored_marker.exists() and ladder.output.store.exists()
    ]
    unpublished = for_each(readable, lambda ladder: _publish(ladder, _SUMMARY_BYTES // len(ladders)))
    _warn("These could not be published", unpublished)
    links = [
        LadderLink(ladder.name, has_report=(_SITE / ladder.name).exists(), is_current=ladder not in failed)
        for ladder in ladders
    ]
    if _SITE.exists():  # with no report at all, the site that is up had better stay
        write_ladder_index(_SITE, links)
    return [*failures, *unpublished]


def _warn(what: str, failures: Sequence[LadderFailure]) -> None:
    if names := ", ".join(markdown(failure.ladder.name) for failure in failures):
        add_to_summary(f"**{what}: {names}.** The log says why.\n", _WARNING_BYTES)


def _play(ladder: Ladder, seconds: float, new_secret: bool) -> None:
    ladder.check_listing()
    if not ladder.restored_marker.exists():
        raise RunError("its store was not restored, so it is not played; see `ladder github restore`")
    options = [
        "--output",
        ladder.output.folder,
        "--set",
        "isolation=sandbox",
        "--stop-after",
        f"{seconds:.0f}s",
    ]
    if load_config(ladder.config).settings.seed == "secret":
        _check_secret(ladder, new_secret)
        options += ["--new-secret"] if new_secret else []
    write_data([_ladder_command("run", ladder.config, *options)])


def _check_secret(ladder: Ladder, is_new: bool) -> None:
    """A run must not draw a secret here, since the job's machine is thrown away."""
    if not (secret := given_secret()):
        raise RunError(f"its deals are secret, and the job has no secret that lasts; run `{SET_SECRET}`")
    if not ladder.output.store.exists():
        return
    with open_store(ladder.output.store, briefly=True) as store:
        expected = manifest.secret_fingerprint() if (manifest := store.last_manifest()) else None
    is_same = expected == fingerprint_of(secret)
    if is_new and is_same:
        raise RunError(
            f"a new secret was asked for, but LADDER_SEED is still the old one; run `{SET_SECRET}`"
        )
    if expected and not (is_new or is_same):
        cure = (
            "set the old one again, or play every match anew with `gh workflow run Ladder -f new-secret=true`"
        )
        raise RunError(f"LADDER_SEED is not the secret that its store was played with; {cure}")


def _publish(ladder: Ladder, summary_bytes: int) -> None:
    restore_list_of_replays(ladder.output)
    _write_report(ladder)
    if _size_of(ladder.output.report) + _size_of(_SITE) > _LARGEST_SITE:
        why = "its report would take the site past the 1 GB that GitHub Pages allows, so it is left out"
        raise RunError(f"{why}; move some ladders to another repository")
    shutil.copytree(ladder.output.report, _SITE / ladder.name)  # the report alone: never private/
    back_up_list_of_replays(ladder.output)
    add_to_summary(_ladder_command("standings", ladder.output.folder, "--format", "markdown"), summary_bytes)


def _write_report(ladder: Ladder) -> None:
    """The config may name another output, so only its game is passed on."""
    try:
        game = named_game(ladder.config)
    except UsageError:
        game = None  # which will do for a game that is built in
    options, folder = (["--game", game], ladder.config.parent) if game else ([], None)
    _ladder_command("report", ladder.output.folder.absolute(), *options, cwd=folder)


def _size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def add_to_summary(text: str, max_bytes: int) -> None:
    data = f"{text}\n".encode()
    if len(data) > max_bytes:
        whole_lines, _, _ = data[: max_bytes - len(_CUT_SHORT)].rpartition(b"\n")
        data = whole_lines + _CUT_SHORT
    with open(os.environ.get("GITHUB_STEP_SUMMARY") or os.devnull, "ab") as summary:
        summary.write(data)


def _ladder_command(name: str, *arguments: object, cwd: Path | None = None) -> str:
    """In a process of its own, so that not even a crash or a lack of memory stops the other ladders."""
    command = [sys.executable, "-P", "-m", "ladder", name, *map(str, arguments)]
    result = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if result.returncode:
        raise RunError(f"`ladder {name}` failed, for the reason above")
    return result.stdout
