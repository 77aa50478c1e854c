"""Keep each ladder.db as a release asset, which outlasts caches and artifacts: `restore` or `save`.

Every save has a new number, and old ones go only after it is up. (`gh release upload --clobber` deletes
first, so a failed upload would lose the store.)
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from ladders import CONFIGS, ladder, output_of

TAG = "ladder-stores"
KEPT = 3


def gh(*arguments: object) -> str:
    result = subprocess.run(
        ["gh", "release", *map(str, arguments)], stdout=subprocess.PIPE, text=True, check=False
    )
    if result.returncode:
        sys.exit(f"`gh release {arguments[0]}` failed, so this job stops; the saved stores are as they were")
    return result.stdout


def list_assets() -> dict[str, bool] | None:
    """Whether each was uploaded whole. None only when GitHub has answered that there is no release."""
    if TAG not in [
        release["tagName"] for release in json.loads(gh("list", "--json", "tagName", "--limit", 10_000))
    ]:
        return None
    assets = json.loads(gh("view", TAG, "--json", "assets"))["assets"]
    return {asset["name"]: asset["state"] == "uploaded" for asset in assets}


def asset_name(config: Path, number: int) -> str:
    """GitHub renames an asset that has other characters."""
    return re.sub(r"[^A-Za-z0-9_-]", lambda odd: f"_{ord(odd[0]):x}", config.stem) + f".{number}.db"


def numbers(config: Path, assets: dict[str, bool] | None, whole_only: bool = True) -> list[int]:
    found = [int(match[1]) for name in assets or {} if (match := re.search(r"\.(\d+)\.db$", name))]
    states = {number: (assets or {}).get(asset_name(config, number)) for number in found}
    return sorted(
        number for number, whole in states.items() if whole or (whole is not None and not whole_only)
    )


def restore(config: Path, assets: dict[str, bool] | None) -> None:
    output, latest = output_of(config), max(numbers(config, assets), default=0)
    output.mkdir(parents=True, exist_ok=True)
    if latest:
        gh(
            "download",
            TAG,
            "--pattern",
            asset_name(config, latest),
            "--output",
            output / "ladder.db",
            "--clobber",
        )
        if ladder("standings", output).returncode:
            sys.exit(
                f"{asset_name(config, latest)} does not open; delete that asset to go back to the one before"
            )
    (output / "restored").write_text(str(latest))
    print(f"{config}: {f'restored save {latest}' if latest else 'nothing is saved yet, so it starts empty'}")


def save(config: Path, assets: dict[str, bool] | None) -> None:
    output, saved = output_of(config), numbers(config, assets)
    marker = output / "restored"
    if not marker.exists() or marker.read_text() != str(max(saved, default=0)):
        sys.exit(f"{config}: this store did not come from the latest save, so it is not saved over it")
    # Opening it also folds in the journal of a run that was killed.
    if not (output / "ladder.db").exists() or ladder("standings", output).returncode:
        print(f"{config}: there is no store to save")
        return
    taken = numbers(config, assets, whole_only=False)
    number = max(taken, default=0) + 1
    gh("upload", TAG, shutil.copy(output / "ladder.db", output / asset_name(config, number)))
    marker.write_text(str(number))
    for old in sorted(set(taken) - set(saved[1 - KEPT :])):
        gh("delete-asset", TAG, asset_name(config, old), "--yes")
    print(f"{config}: saved as {asset_name(config, number)}")


def main(action: str) -> None:
    assets = list_assets()
    if action == "save" and assets is None:
        notes = (
            "The ladder's results. Anyone can audit them with `ladder verify`. Do not delete this release."
        )
        gh("create", TAG, "--title", "Ladder stores", "--notes", notes, "--prerelease")
    for config in CONFIGS:
        {"restore": restore, "save": save}[action](config, assets)


if __name__ == "__main__":
    main(sys.argv[1])
