"""What a bot's files say about how it is run: in a ladder-bot.yaml, and by what they import."""

import sys
from pathlib import PurePosixPath

from msgspec.structs import replace

from ladder.config.bot_description import DESCRIPTION_FILE, BotDescription, read_description
from ladder.core.errors import UsageError
from ladder.runtime.bot_files import Files, UnusableFiles
from ladder.runtime.bot_snapshot import BotSnapshot, Build
from ladder.runtime.python.libraries import imported_names, libraries_among
from ladder.submissions.bot_layout import misnamed_description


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
