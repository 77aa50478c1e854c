"""The standing ladders, and how to call `ladder` on them."""

import subprocess
import sys
from pathlib import Path

LISTED = Path(".github/ladders.txt").read_text("utf-8-sig").splitlines()
CONFIGS = [Path(line.strip()) for line in LISTED if line.strip() and not line.startswith("#")]

for config in CONFIGS:
    if not config.is_file():
        sys.exit(f".github/ladders.txt lists {config}, which is not there; correct the list")
if len({config.stem for config in CONFIGS}) < len(CONFIGS):
    sys.exit(".github/ladders.txt lists two configs of one name; rename one")


def output_of(config: Path) -> Path:
    return Path("results", config.stem)


def ladder(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-P", "-m", "ladder", *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
