"""A stand-in for `gh release`. The release is the folder FAKE_RELEASE; the verb in FAKE_FAILS fails."""

import json
import os
import shutil
import sys
from pathlib import Path

release = Path(os.environ["FAKE_RELEASE"])
if sys.argv[2] == os.environ.get("FAKE_FAILS"):
    sys.exit("HTTP 502")

match sys.argv[1:]:
    case ["release", "list", "--json", "tagName", "--limit", _]:
        print(json.dumps([{"tagName": "v1"}, *[{"tagName": "ladder-stores"}] * release.exists()]))
    case ["release", "create", "ladder-stores", "--title", _, "--notes", _, "--prerelease"]:
        release.mkdir()
    case ["release", "view", "ladder-stores", "--json", "assets"]:
        # GitHub keeps an empty asset in the state "starter" after an upload that broke off.
        states = {path.name: "uploaded" if path.stat().st_size else "starter" for path in release.iterdir()}
        print(json.dumps({"assets": [{"name": name, "state": state} for name, state in states.items()]}))
    case ["release", "download", "ladder-stores", "--pattern", name, "--output", target, "--clobber"]:
        shutil.copy(release / name, target)
    case ["release", "upload", "ladder-stores", source] if not (release / Path(source).name).exists():
        shutil.copy(source, release)
    case ["release", "delete-asset", "ladder-stores", name, "--yes"]:
        (release / name).unlink()
    case other:
        sys.exit(f"gh would refuse {other}")
