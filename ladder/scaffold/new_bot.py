"""Write a new bot, or a new game, from a template."""

import keyword
import re
from collections.abc import Iterator
from pathlib import Path
from string import Template

from ladder.config.bot_description import DESCRIPTION_FILE
from ladder.core.errors import UsageError
from ladder.core.starter_files import starter_files
from ladder.games.contract import AnyGame
from ladder.games.registry import BUILT_IN_GAMES, canonical, game_file

_TEMPLATES = Path(__file__).parent / "templates"
_FOR_ANY_GAME = _TEMPLATES / "starter.txt"


def _stem(name: str) -> str:
    stem = name.removesuffix(".py")
    if not re.fullmatch(r"[^\W_][\w -]{0,99}", stem):
        raise UsageError(f"{name!r} will not do as a file name; use letters, digits, - and _")
    if stem.lower() == "ladder":
        raise UsageError(
            "a file named ladder would hide the package from your own scripts; choose another name"
        )
    return stem


def write_game(name: str) -> Path:
    path = Path(f"{_stem(name)}.py")
    if canonical(path.stem) in BUILT_IN_GAMES:
        raise UsageError(f"{path.stem} is a game that is built in; choose another name")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write((_TEMPLATES / "game.txt").read_text("utf-8"))
    except FileExistsError:
        raise UsageError(f"{path} is already there; choose another name") from None
    return path


def write_bot(name: str, game: type[AnyGame], language: str = "python", parent: Path = Path()) -> Path:
    stem = _stem(name)
    try:
        if language == "python":
            return _write_python(parent / f"{stem}.py", game)
        return _write_folder(parent / stem, game, language)
    except FileExistsError as error:
        raise UsageError(f"{error.filename} is already there; choose another name") from None


def code_for_all() -> Iterator[dict[str, bytes]]:
    """The files of each template, and each example in the authors' manual."""
    for language in filter(Path.is_dir, _TEMPLATES.iterdir()):
        for game in (None, *BUILT_IN_GAMES):
            yield {name: file.read_bytes() for name, file in _files_in(language.name, game).items()}
    for template in (_FOR_ANY_GAME, *map(_starter, BUILT_IN_GAMES)):
        yield {"bot.py": template.read_bytes().replace(b"$", b"")}
    for name, page in starter_files().items():
        examples = re.findall(rb"^```python.*?\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
        yield from ({"bot.py": example} for example in examples if name.startswith("docs/"))


def _files_in(language: str, game: str | None) -> dict[str, Path]:
    """By name. A game's own files take the place of those that suit any game."""
    own = game_file(game, f"starters/{language}") if game else None
    folders = [_TEMPLATES / language, *filter(None, [own])]
    return {file.name: file for folder in folders for file in folder.iterdir() if file.is_file()}


def _write_folder(folder: Path, game: type[AnyGame], language: str) -> Path:
    folder.mkdir()
    for template in _files_in(language, game.name).values():
        text = template.read_text("utf-8")
        if template.name == DESCRIPTION_FILE:
            text += f"games: [{game.name.partition('(')[0]}]\n"
        (folder / template.name).write_text(text, "utf-8")
    return folder


def _starter(game: str) -> Path:
    return game_file(game, "starter.txt") or _FOR_ANY_GAME


def _write_python(path: Path, game: type[AnyGame]) -> Path:
    source = Template(_starter(game.name).read_text("utf-8")).substitute(
        name=_class_name(path.stem, taken={"Bot", "Game", "Move", "View"}),
        game=game.name.partition("(")[0],
    )
    with path.open("x", encoding="utf-8") as file:
        file.write(source)
    return path


def _class_name(stem: str, taken: set[str]) -> str:
    name = "".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", stem))
    is_usable = name.isidentifier() and not keyword.iskeyword(name) and name not in taken
    return name if is_usable else "MyBot"
