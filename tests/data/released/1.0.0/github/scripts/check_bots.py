"""Check the bots that changed since a commit, and annotate each failure at its line."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from ladders import CONFIGS, ladder

Failure = tuple[Path, int, str]


def changed_bots(base: str) -> list[Path]:
    command = ["git", "diff", "--name-only", "--no-renames", "-z", base, "HEAD", "--", "bots"]
    names = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split(b"\0")
    entries = {Path(*Path(os.fsdecode(name)).parts[:2]) for name in names if name}
    visible = (path for path in entries if os.path.lexists(path) and not path.name.startswith((".", "__")))
    return sorted(path for path in visible if path.is_dir() or path.suffix.lower() == ".py")


def failures(bot: Path) -> Iterator[Failure]:
    main = bot / "bot.py" if bot.is_dir() else bot
    plays = False
    for config in CONFIGS:
        result = ladder("check", bot, "--config", config, "--set", "isolation=sandbox", "--json")
        if not result.stdout:
            yield main, 1, "The check could not run; the job's log says why."
            return
        found = json.loads(result.stdout)
        plays = plays or found["other_games"] is None
        for fault in found["faults"][:1]:
            file = main.parent / fault["file"] if fault["file"] else main
            yield file, fault["line"] or 1, f"{fault['kind']}: {fault['summary']}\n{fault['detail']}".strip()
    if not plays:
        yield main, 1, "Its `games` names none of the games that are played here."


def escaped(text: str, also: str = "") -> str:
    return re.sub(
        f"[%\r\n{also}]", lambda found: f"%{ord(found[0]):02X}", text.encode(errors="replace").decode()
    )


def main(base: str) -> int:
    bots, failed = changed_bots(base), set()
    for bot in bots:
        for file, line, message in dict.fromkeys(failures(bot)):
            print(f"::error file={escaped(str(file), ':,')},line={line}::{escaped(message)}", flush=True)
            failed.add(bot)
    print(f"Bots checked: {len(bots)}. Failed: {len(failed)}.")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
