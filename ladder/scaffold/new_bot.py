"""Write a new bot from a template."""

import keyword
import re
from pathlib import Path
from string import Template

from ladder.core.errors import UsageError
from ladder.games.contract import AnyGame

_TEMPLATES = Path(__file__).parent / "templates"


def write_bot(name: str, game: type[AnyGame]) -> Path:
    stem = name.removesuffix(".py")
    if not re.fullmatch(r"[^\W_][\w -]{0,99}", stem):
        raise UsageError(f"{name!r} will not do as a file name; use letters, digits, - and _")
    class_name = "".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", stem))
    if (
        not class_name.isidentifier()
        or keyword.iskeyword(class_name)
        or class_name in ("Bot", "Move", "View")
    ):
        class_name = "MyBot"
    own, view = _TEMPLATES / f"{game.name}.txt", game.view_type
    template = Template((own if own.exists() else _TEMPLATES / "any-game.txt").read_text("utf-8"))
    path = Path(f"{stem}.py")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(
                template.substitute(
                    name=class_name, game=game.name, module=view.__module__, view=view.__name__
                )
            )
    except FileExistsError:
        raise UsageError(f"{path} is already there; choose another name") from None
    return path
