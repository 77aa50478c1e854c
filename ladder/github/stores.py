"""Keep each ladder.db as an asset of a release, which outlasts caches and artifacts.

Every save has a new number, and old ones go only after it is up. (`gh release upload --clobber` deletes
first, so a failed upload would lose the store.)
"""

import json
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ladder.core.errors import LadderError, RunError
from ladder.core.progress import ProgressListener
from ladder.github.ladders import Ladder, LadderFailure, for_each
from ladder.store.store import open_store

_TAG = "ladder-stores"
_NOTES = "The ladder's results. Anyone can audit them with `ladder verify`. Do not delete this release."
_SAVES_KEPT = 3
_LARGEST_ASSET = 2**31 - 1  # bytes

Assets = dict[str, bool]  # by name: whether it was uploaded whole


def restore_stores(ladders: Sequence[Ladder], progress: ProgressListener) -> list[LadderFailure]:
    for ladder in ladders:
        ladder.restored_marker.unlink(missing_ok=True)
    assets = _list_assets() if _has_release() else {}
    return for_each(ladders, lambda ladder: _restore(ladder, assets, progress))


def save_stores(ladders: Sequence[Ladder], progress: ProgressListener) -> list[LadderFailure]:
    if not _has_release():
        _gh_release("create", _TAG, "--title", "Ladder stores", "--notes", _NOTES, "--prerelease")
    assets = _list_assets()
    return for_each(ladders, lambda ladder: _save(ladder, assets, progress))


def _restore(ladder: Ladder, assets: Assets, progress: ProgressListener) -> None:
    latest = max(_whole_saves(ladder, assets), default=0)
    ladder.output.folder.mkdir(parents=True, exist_ok=True)
    if latest:
        if ladder.output.store.exists():
            raise RunError(f"{ladder.output.store} is already there, and would be lost; move it away first")
        name = _asset_name(ladder, latest)
        _gh_release("download", _TAG, "--pattern", name, "--output", ladder.output.store, "--clobber")
        try:
            with open_store(ladder.output.store) as store:
                store.manifest()
        except LadderError as error:
            cure = "delete that asset to go back to the one before"
            raise RunError(f"{name} does not open ({error}); {cure}") from None
    ladder.restored_marker.write_text(str(latest))
    outcome = f"restored save {latest}" if latest else "nothing is saved yet, so it starts empty"
    progress.notify(f"{ladder.config}: {outcome}")


def _save(ladder: Ladder, assets: Assets, progress: ProgressListener) -> None:
    whole, marker = _whole_saves(ladder, assets), ladder.restored_marker
    if not marker.exists():
        raise RunError("its store was not restored, so nothing is saved over it")
    if marker.read_text() != str(max(whole, default=0)):
        raise RunError("this store did not come from the latest save, so it is not saved over it")
    if not _holds_a_run(ladder.output.store):
        progress.notify(f"{ladder.config}: there is no store to save")
        return
    if ladder.output.store.stat().st_size > _LARGEST_ASSET:
        why = "its store has reached GitHub's limit of 2 GiB for an asset, so tonight's matches are not saved"
        cure = (
            f"add the step `ladder prune {ladder.config} --yes` before the one that saves, or lower `deals`"
        )
        raise RunError(f"{why}; {cure}")
    earlier = _saves(ladder, assets)
    number = max(earlier, default=0) + 1
    name = _asset_name(ladder, number)
    _gh_release("upload", _TAG, shutil.copy(ladder.output.store, ladder.output.folder / name))
    marker.write_text(str(number))
    kept = [*whole, number][-_SAVES_KEPT:]
    for old in earlier:
        if old not in kept:
            _gh_release("delete-asset", _TAG, _asset_name(ladder, old), "--yes")
    progress.notify(f"{ladder.config}: saved as {name}")


def _holds_a_run(path: Path) -> bool:
    if not path.exists():
        return False
    with open_store(path) as store:  # which also folds in the journal of a run that was killed
        return store.last_manifest() is not None


def _asset_name(ladder: Ladder, number: int) -> str:
    """GitHub would rename an asset that has other characters."""
    safe_name = re.sub(r"[^A-Za-z0-9_-]", lambda odd: f"_{ord(odd[0]):x}", ladder.name)
    return f"{safe_name}.{number}.db"


def _saves(ladder: Ladder, assets: Assets) -> list[int]:
    """Their numbers, rising. An upload that broke off leaves one too."""
    numbers = {int(match[1]) for name in assets if (match := re.search(r"\.(\d+)\.db$", name))}
    return sorted(number for number in numbers if _asset_name(ladder, number) in assets)


def _whole_saves(ladder: Ladder, assets: Assets) -> list[int]:
    return [number for number in _saves(ladder, assets) if assets[_asset_name(ladder, number)]]


def _has_release() -> bool:
    """By the list, since a failed `view` might as well be a fault of the network."""
    releases = json.loads(_gh_release("list", "--json", "tagName", "--limit", 10_000))
    return any(release["tagName"] == _TAG for release in releases)


def _list_assets() -> Assets:
    assets = json.loads(_gh_release("view", _TAG, "--json", "assets"))["assets"]
    return {asset["name"]: asset["state"] == "uploaded" for asset in assets}


def _gh_release(verb: str, *arguments: object) -> str:
    if not shutil.which("gh"):
        raise RunError("GitHub's `gh` command is not on the PATH; install it")
    command = ["gh", "release", verb, *map(str, arguments)]
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode:
        raise RunError(f"`gh release {verb}` failed; no saved store is lost, so run the workflow again")
    return result.stdout
