"""The style sheets and scripts that pages load from assets/.

The scripts are ES modules. A browser refuses to fetch a module for a page that was opened from a file, so
one ordinary script, modules.js, carries them all in an import map. No bundler is needed.
"""

import json
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from ladder.games.registry import game_file, games_in_use

_WEB = Path(__file__).parent
_ADD_IMPORT_MAP = """\
// The ES modules of ladder, by their paths in its package.
document.currentScript.after(
  Object.assign(document.createElement("script"), { type: "importmap", textContent: JSON.stringify(%s) }),
);
"""


def assets() -> dict[str, bytes]:
    """Return each file's content by its name."""
    return _assets(tuple((game, art) for game in games_in_use() if (art := game_file(game, "art.js"))))


@cache
def _assets(games_with_art: tuple[tuple[str, Path], ...]) -> dict[str, bytes]:
    files = {path.name: path.read_bytes() for path in (_WEB / "styles").iterdir()}
    modules = sorted((_WEB / "scripts").glob("*.js"))
    for game, art in games_with_art:
        style = game_file(game, "art.css")
        files[f"{game}-art.css"] = style.read_bytes() if style else b""
        modules += sorted(art.parent.glob("*.js"))
    import_map = {"imports": {module_name(path): _as_address(path) for path in modules}}
    return files | {"modules.js": (_ADD_IMPORT_MAP % json.dumps(import_map, indent=2)).encode()}


class InlineAssets(NamedTuple):
    """For a page that is one file. All of it is ours or the game's, and none holds a closing tag."""

    icon: str
    style: Markup
    modules: Markup


def replay_styles(game: str) -> tuple[str, ...]:
    return "viewer.css", f"{game}-art.css" if f"{game}-art.css" in assets() else "plain-art.css"


def inline_assets(style_sheets: tuple[str, ...]) -> InlineAssets:
    files = assets()
    style = b"".join(files[name] for name in ("site.css", *style_sheets))
    icon = f"data:image/svg+xml;base64,{b64encode(files['icon.svg']).decode()}"
    return InlineAssets(icon, Markup(style.decode()), Markup(files["modules.js"].decode()))


def copy_assets(folder: Path) -> None:
    (folder / "assets").mkdir(exist_ok=True)
    for name, content in assets().items():
        (folder / "assets" / name).write_bytes(content)


def module_name(script: Path) -> str:
    """Return the name by which a script is imported."""
    folder = "web/scripts" if script.parent == _WEB / "scripts" else f"games/{script.parent.name}"
    return f"ladder/{folder}/{script.name}"


def _as_address(script: Path) -> str:
    named = f"{script.read_text('utf-8')}//# sourceURL={module_name(script)}"  # for the browser's debugger
    return f"data:text/javascript;base64,{b64encode(named.encode()).decode()}"
