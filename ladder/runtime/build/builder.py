"""Build a bot, or find what was built from the same sources under the same isolation."""

import errno
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ladder import __version__
from ladder.core.errors import RunError
from ladder.core.hashing import digest
from ladder.core.records import FaultKind
from ladder.runtime import machine
from ladder.runtime.build import cache, supervisor
from ladder.runtime.build.build_folder import (
    MAX_BYTES,
    TooLarge,
    check_size,
    date_for_build,
    drop_cmake_caches,
    drop_links,
    mark_programs,
    scratch_prefix,
    temporary_folder,
)
from ladder.runtime.connection import BotFault
from ladder.runtime.node_settings import hide_outer_settings
from ladder.runtime.process.child import fresh_python, scrubbed_environment
from ladder.runtime.process.process_group import ProcessGroup
from ladder.runtime.settings import BotSnapshot, Build, RuntimeSettings
from ladder.runtime.toolchains import JAVA_NOTICE, toolchain_stamps, tools_for

_NOT_FOUND, _NOT_ALLOWED = "status 127", "status 126"  # a shell's
_CANNOT_MOVE = "its build left files that cannot be moved"
_LONGEST_DETAIL = 500
_ROOM_TO_BUILD = 4 * MAX_BYTES  # since other builds may be under way
# Cargo's complaint that it may not lock a file of its own, which an author would take for the cause.
_CARGO_NOTICE = re.compile(r"warning: failed to save last-use data\n(?:.*\n){1,6}? +Error code \d+: .*\n")
_TOOLCHAIN_HINT = "`ladder doctor` lists the toolchains here, and the config's `toolchains` can add others."


class MissingProgram(BotFault):
    """A build called for something that this machine lacks."""


def built(snapshot: BotSnapshot, runtime: RuntimeSettings) -> tuple[BotSnapshot, str]:
    """The snapshot with its built copy as root, and what the build printed if it ran. Raises BotFault."""
    if not snapshot.build:
        return snapshot, ""
    # So that what was built unconfined is never played as if it had been sandboxed.
    confined = "sandbox" if runtime.isolation == "sandbox" else "process"
    kept = Path(snapshot.build.kept_in, f"{confined}-{sys.platform}-{platform.machine()}")
    printed = ""
    if not kept.is_dir():
        cached = _place_in_cache(snapshot, snapshot.build, runtime, confined)
        printed = _build(snapshot, snapshot.build, runtime, kept, cached)
    return replace(snapshot, root=str(kept), build=None), printed


def _place_in_cache(
    snapshot: BotSnapshot, build: Build, runtime: RuntimeSettings, confined: str
) -> Path | None:
    """Its name covers all that could make the same sources build otherwise, or not in time."""
    if not build.cache:
        return None
    sources, seconds = Path(build.kept_in).name, (snapshot.limits or runtime.limits).build
    tools = __version__, sys.platform, platform.machine(), runtime.toolchains, toolchain_stamps(runtime)
    return Path(build.cache, f"{confined}-{digest(sources, seconds, tools)}")


def _build(
    snapshot: BotSnapshot, build: Build, runtime: RuntimeSettings, kept: Path, cached: Path | None
) -> str:
    kept.parent.mkdir(parents=True, exist_ok=True)
    with temporary_folder(kept.parent, ".") as unfinished:
        draft = unfinished / "bot"
        printed = cache.fetch(cached, draft) if cached else None
        if printed is None:
            with temporary_folder(_where_to_build(unfinished), scratch_prefix(unfinished)) as scratch:
                printed = _run_script(snapshot, build, runtime, scratch / "bot")
                printed += _move_out(scratch / "bot", draft)
            if cached:
                cache.keep(cached, draft, printed)
        _put_in_place(draft, kept)
    return printed


def _where_to_build(unfinished: Path) -> Path:
    """Away from the user's folders if it can be, since Cargo takes settings from all above its own."""
    temporary = Path(tempfile.gettempdir())
    is_fit = shutil.disk_usage(temporary).free >= _ROOM_TO_BUILD and machine.programs_can_run_in(temporary)
    return temporary if is_fit else unfinished


def _run_script(snapshot: BotSnapshot, build: Build, runtime: RuntimeSettings, folder: Path) -> str:
    """Build a copy of the bot in `folder`, and give what that printed. It may write to the folder above."""
    shutil.copytree(snapshot.root, folder)
    drop_cmake_caches(folder)
    date_for_build(folder)
    hide_outer_settings(folder.parent)
    (home := folder.parent / "home").mkdir()
    tools = tools_for(runtime, supervisor.MAX_MEMORY)
    environment = tools.environment | dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), str(home))
    order = supervisor.Order(
        script=build.script,
        scratch=str(folder.parent),
        folder=str(folder),
        # Cargo would wait for the network, and lock files, which the sandbox forbids.
        environment=environment | {"CARGO_NET_OFFLINE": "true", "CARGO_INCREMENTAL": "0"},
        sandbox=tools.sandbox,
        seconds=(snapshot.limits or runtime.limits).build,
    )
    outcome = _supervise(order)
    printed = _CARGO_NOTICE.sub("", JAVA_NOTICE.sub("", outcome.printed))
    printed = printed.replace(os.path.join(folder, ""), "")
    if outcome.failure:
        summary = f"its build {outcome.failure}"
        if tools.sandbox is not None and (why := machine.why_a_sandboxed_build_failed(printed)):
            raise BotFault(FaultKind.LOAD, f"{summary}, probably because on this machine {why}", printed)
        if outcome.failure.endswith((_NOT_FOUND, _NOT_ALLOWED)):
            raise MissingProgram(FaultKind.LOAD, summary, printed + _TOOLCHAIN_HINT)
        raise BotFault(FaultKind.LOAD, summary, printed)
    return printed


def _supervise(order: supervisor.Order) -> supervisor.BuildResult:
    pipe = subprocess.PIPE
    group = ProcessGroup(
        fresh_python(supervisor.__name__), stdin=pipe, stdout=pipe, stderr=pipe, env=scrubbed_environment()
    )
    process = group.leader
    assert process.stdin and process.stdout and process.stderr
    with process:  # which closes its input, and waits for it to clear up
        process.stdin.write(msgspec.json.encode(order) + b"\n")
        process.stdin.flush()
        answer, errors = process.stdout.read(), process.stderr.read()
    if answer:
        return msgspec.json.decode(answer, type=supervisor.BuildResult)
    if not errors:
        return supervisor.BuildResult(failure="was killed", printed="")
    why = errors.decode(errors="replace").splitlines()[-1]
    raise RunError(f"a build could not be set up ({why}); see `ladder doctor`")


def _move_out(folder: Path, draft: Path) -> str:
    """Gives a line for the log about each link that is left out."""
    if folder.is_symlink() or not folder.is_dir():
        raise BotFault(FaultKind.LOAD, "its build removed the bot's folder")
    try:
        check_size(folder)
        links = drop_links(folder)
        mark_programs(folder)
        _move(folder, draft)
    except TooLarge as too_large:
        raise BotFault(FaultKind.LOAD, f"its build {too_large}") from None
    except (PermissionError, shutil.Error) as error:
        raise BotFault(FaultKind.LOAD, _CANNOT_MOVE, str(error)[-_LONGEST_DETAIL:]) from None
    return "".join(f"{link!a} is a link, so it was left out; copy the file instead.\n" for link in links[:20])


def _move(folder: Path, draft: Path) -> None:
    """`shutil.move` would fail at removing a read-only folder, once it had copied that."""
    try:
        folder.rename(draft)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        shutil.copytree(folder, draft, symlinks=True, copy_function=_copy_file)


def _copy_file(file: str, copy: str) -> None:
    """A full disk is no fault of the bot's."""
    try:
        shutil.copy2(file, copy)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            cure = "make room on the output folder's disk, and run again"
            raise RunError(f"a bot's build could not be kept ({error.strerror}); {cure}") from None
        raise


def _put_in_place(draft: Path, kept: Path) -> None:
    try:
        draft.rename(kept)
    except OSError as error:
        if kept.is_dir():  # another worker was quicker
            return
        if isinstance(error, PermissionError):
            raise BotFault(FaultKind.LOAD, _CANNOT_MOVE) from None
        raise
