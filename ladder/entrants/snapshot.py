"""Read a bot's files once, to learn its version and how it is run. The copy that plays is a snapshot."""

import json
import sys
from pathlib import PurePosixPath

from msgspec.structs import replace

from ladder.config.bot_description import DEFAULT_MAIN, DESCRIPTION_FILE, BotDescription, read_description
from ladder.config.model import Config
from ladder.core.errors import UsageError
from ladder.entrants.find import Entry, read_entry
from ladder.entrants.versions import as_hashed, content_hash, version_of
from ladder.runtime.bot_files import (
    BotFile,
    Files,
    UnusableFiles,
    looks_runnable,
)
from ladder.runtime.build.build_folder import WorkFolders
from ladder.runtime.build.cache import cache_folder
from ladder.runtime.python.libraries import imported_names, libraries_among
from ladder.runtime.settings import BotSnapshot, Build
from ladder.submissions.bot_layout import misnamed_description


def read_snapshot(entry: Entry, config: Config, work: WorkFolders | None = None) -> tuple[BotSnapshot, Files]:
    """Return the bot with its version, and the files that belong in its `root`. Raises UnusableFiles.

    Without `work`, the snapshot is good only for its version.
    """
    if entry.refusal:
        raise UnusableFiles(entry.refusal)
    handed_in, is_folder, _ = read_entry(entry)
    content, files = content_hash(handed_in), as_hashed(handed_in)
    snapshot = BotSnapshot(
        entry.name,
        version_of(entry, content, config),
        root=str(work.copies.absolute() / content) if work else "",
        main=DEFAULT_MAIN if is_folder else next(iter(files)),
        is_folder=is_folder,
        params=json.dumps(entry.params),
        limits=replace(config.settings.limits, **entry.limits) if entry.limits else None,
    )
    if is_folder:
        snapshot = with_description(snapshot, files, str(work.builds.absolute() / content) if work else "")
        # What an entrant handed in must not stay on in the organiser's home folder.
        if snapshot.build and work and work.uses_cache and (entry.is_given_by_path or not entry.globbed):
            snapshot = replace(snapshot, build=replace(snapshot.build, cache=str(cache_folder())))
        files = {name: _as_it_runs(name, file.content) for name, file in files.items()}
    return (with_imports(snapshot, files) if work and snapshot.is_python else snapshot), files


def _as_it_runs(name: str, content: bytes) -> BotFile:
    """A shell takes the carriage returns of a script from Windows for part of its words."""
    is_script = (content.startswith(b"#!") or name.endswith(".sh")) and b"\0" not in content
    if is_script and content.partition(b"\n")[0].endswith(b"\r"):
        content = content.replace(b"\r\n", b"\n")
    return BotFile(content, looks_runnable(name, content))


def with_description(snapshot: BotSnapshot, files: Files, builds: str = "") -> BotSnapshot:
    """For a folder. `builds` is where its builds are kept. Raises UnusableFiles."""
    description = BotDescription()
    if DESCRIPTION_FILE in files:
        try:
            description = read_description(files[DESCRIPTION_FILE].content)
        except UsageError as error:
            raise UnusableFiles(error.args[0]) from None
        if not (description.run or description.build or description.main in files):
            keys = "give its Python file as `main`, or a program as `run`"
            raise UnusableFiles(f"{DESCRIPTION_FILE}: the folder has no {description.main}; {keys}")
    elif cure := misnamed_description(list(files)):
        raise UnusableFiles(cure)
    return replace(
        snapshot,
        main=DESCRIPTION_FILE if description.run else description.main,
        build=Build(description.build, builds) if description.build else None,
        run=description.run,
        class_name=description.class_name,
        games=description.games,
    )


def with_imports(snapshot: BotSnapshot, files: Files) -> BotSnapshot:
    """For a Python bot."""
    sources = {
        PurePosixPath(name): file.content for name, file in files.items() if name.lower().endswith(".py")
    }
    imported = set[str]().union(*map(imported_names, sources.values()))
    if snapshot.is_folder:  # its own modules hide the installed ones
        imported -= {path.parts[0].removesuffix(".py") for path in sources} - sys.stdlib_module_names
    # Any package may use them behind the bot's back.
    packages = imported - sys.stdlib_module_names - {"ladder", "ladder.fast", "ladder.learn"}
    may_use_global_random = bool(packages or imported & {"random", "importlib"})
    return replace(snapshot, libraries=libraries_among(imported), may_use_global_random=may_use_global_random)
