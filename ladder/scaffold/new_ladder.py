"""Make a ladder's folder from the project's own bots, configs and workflows."""

from datetime import datetime
from pathlib import Path
from string import Template

from ladder.core.errors import UsageError
from ladder.core.starter_files import starter_files
from ladder.core.times import time_text
from ladder.games.registry import BUILT_IN_GAMES
from ladder.scaffold.wheel import repack

_TEMPLATES = Path(__file__).parent / "templates"
_PRIVATE = (
    "roster.csv", "roster.xlsx", ".roster-notes.json", "adjustments.csv", "marks.csv", "seed.txt",
    "downloads/", "feedback/", "feedback.zip", "final/",
)  # fmt: skip
_COURSE = Path(__file__).parent / "course"
_CONTEST = Path(__file__).parent / "contest"


def make_ladder(
    folder: Path, with_github: bool, for_course: bool = False, contest_deadline: datetime | None = None
) -> tuple[list[Path], list[Path]]:
    """The files written, and those that were left because they differ from ours."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file; name a folder")
    files = {
        ".gitignore": b"results/\n__pycache__/\nbackup*.zip\n",
        "README.md": (_TEMPLATES / "readme.txt").read_bytes(),
    }
    starters = starter_files()
    if not any(name.startswith("configs/") for name in starters):
        raise UsageError("this ladder came in a course's kit, which is all you need; go to the kit's folder")
    only_adds_github = with_github and not for_course and any(folder.glob("configs/*.yaml"))
    if not only_adds_github:
        is_club = not (for_course or contest_deadline)
        wanted = ("bots/", "configs/") if is_club else ("bots/",)
        files |= {name: content for name, content in starters.items() if name.startswith(wanted)}
        files |= {f"entrants/{game}/.gitkeep": b"" for game in BUILT_IN_GAMES if is_club}
    if with_github:
        wheel = repack(starters)
        files |= {name: content for name, content in starters.items() if name.startswith(".github/")}
        files[f".github/{wheel.name}"] = wheel.content
        files[".github/requirements.txt"] = f"./.github/{wheel.name}\n".encode()
    if for_course:
        files |= _course_files(files[".gitignore"])
    if contest_deadline:
        files |= _contest_files(files[".gitignore"], contest_deadline)
    if with_github and (for_course or (folder / "configs/practice.yaml").exists()):
        files[".github/ladders.txt"] = b"configs/practice.yaml\n"
    written, kept = [], []
    for name, content in files.items():
        path = folder / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            written.append(path)
        elif name == ".gitignore":
            written += [path] if _add_missing_lines(path, content) else []
        elif path.read_bytes() != content:
            kept.append(path)
    return written, kept


def _add_missing_lines(path: Path, wanted: bytes) -> bool:
    """Whether there were any. Without them, the next commit would publish the roster."""
    own = path.read_bytes()
    if missing := [line for line in wanted.splitlines() if line not in own.splitlines()]:
        with path.open("ab") as file:
            file.write((b"" if own.endswith(b"\n") else b"\n") + b"\n".join(missing) + b"\n")
    return bool(missing)


def _contest_files(ignored: bytes, deadline: datetime) -> dict[str, bytes]:
    config = Template((_CONTEST / "contest.yaml").read_text("utf-8")).substitute(deadline=time_text(deadline))
    return {
        ".gitignore": ignored + b"entries/*\n!entries/.gitkeep\n",  # the entrants' code is private
        "README.md": (_CONTEST / "readme.txt").read_bytes(),
        "configs/contest.yaml": config.encode(),
        "configs/final.yaml": (_CONTEST / "final.yaml").read_bytes(),
        "entries/.gitkeep": b"",
    }


def _course_files(ignored: bytes) -> dict[str, bytes]:
    return {
        ".gitignore": ignored + "".join(f"{line}\n" for line in _PRIVATE).encode(),
        "README.md": (_COURSE / "readme.txt").read_bytes(),
        "configs/marked.yaml": (_COURSE / "marked.yaml").read_bytes(),
        "configs/practice.yaml": (_COURSE / "practice.yaml").read_bytes(),
        "entries/.gitkeep": b"",
        "final/.gitkeep": b"",
        "adjustments.csv": b"id,deadline,points,reason\n",
        "roster.csv": b"id,name,email,login,alias,team\n",
    }
