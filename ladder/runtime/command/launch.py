"""What to start for a bot that is a program."""

import os
import shutil

from ladder.core.records import FaultKind
from ladder.runtime.connection import BotFault
from ladder.runtime.node_settings import blank_settings_above
from ladder.runtime.process.child import Launch
from ladder.runtime.settings import BotSnapshot, RuntimeSettings
from ladder.runtime.toolchains import tools_for

_RUN_BY = {".js": "node", ".mjs": "node", ".jar": "java -jar"}


def launch_for(snapshot: BotSnapshot, runtime: RuntimeSettings, memory: int, planned_memory: int) -> Launch:
    """`planned_memory` is what a runtime should size itself by. Raises BotFault."""
    (program, *arguments), folder = snapshot.run, snapshot.root
    tools = tools_for(runtime, planned_memory)
    found = _find_program(program, folder, tools.environment.get("PATH"))
    if not found:
        raise BotFault(
            FaultKind.LOAD, f"{program[:100]} is not a program that can be run here", _cure(program, folder)
        )
    return Launch(
        memory=memory,
        # Windows would look for it in our working folder and on our PATH, not the bot's.
        command=(found if os.name == "nt" else program, *arguments),
        folder=folder,
        environment=tools.environment,
        sandbox=None if tools.sandbox is None else (folder, *blank_settings_above(folder), *tools.sandbox),
        is_java=program == "java",
    )


def _find_program(program: str, folder: str, search_path: str | None) -> str | None:
    if os.path.dirname(program):
        place, name = os.path.split(os.path.normpath(os.path.join(folder, program)))
        if os.name == "nt":  # where ./bot means bot.exe
            found = [os.path.join(place, name + ending) for ending in (".exe", ".cmd", ".bat", "")]
            return next(filter(os.path.isfile, found), None)
        return shutil.which(os.path.join(place, name))
    return shutil.which(program, path=search_path)


def _cure(program: str, folder: str) -> str:
    if os.path.dirname(program):
        return "It must be an executable file in the bot's folder, or one that its `build` makes."
    if os.path.isfile(os.path.join(folder, program)):
        if runner := _RUN_BY.get(os.path.splitext(program)[1]):
            return f"Name what runs that file: {runner} {program}"
        return f"For the file in the bot's folder, write ./{program}"
    return "`ladder doctor` lists the toolchains here, and the config's `toolchains` can add others."
