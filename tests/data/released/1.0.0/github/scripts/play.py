"""Play every ladder within so many minutes in all, and write the job summary and the site."""

import html
import os
import shutil
import sys
import time
from pathlib import Path
from urllib.parse import quote

from ladders import CONFIGS, ladder, output_of

SITE = Path("results/_site")
SUMMARY_BYTES = 2**20 - 1000  # GitHub drops a step's whole summary above 1 MiB
INDEX = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Ladders</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<body style="font: 1.2rem/2 system-ui; max-width: 30rem; margin: 4rem auto; padding: 0 1rem">
<h1>Ladders</h1><ul>{}</ul></body></html>
"""


def summarise(markdown: str) -> None:
    data, room = markdown.encode(), SUMMARY_BYTES // len(CONFIGS) - 100
    if len(data) > room:
        data = data[:room].rpartition(b"\n")[0] + b"\n\nCut short: the report has the rest.\n"
    with open(os.environ.get("GITHUB_STEP_SUMMARY") or os.devnull, "ab") as summary:
        summary.write(data + b"\n")


def play(config: Path, seconds: float) -> bool:
    output = output_of(config)
    run = ladder(
        "run", config, "--output", output, "--set", "isolation=sandbox", "--stop-after", f"{seconds:.0f}s"
    )
    print(run.stdout, flush=True)
    if run.returncode or ladder("report", output).returncode:
        return False
    summarise(ladder("standings", output, "--format", "markdown").stdout)
    shutil.copytree(output / "report", SITE / config.stem)  # the report alone: never private/
    return True


def main(minutes: float) -> int:
    deadline = time.monotonic() + minutes * 60
    shutil.rmtree(SITE, ignore_errors=True)
    SITE.mkdir(parents=True)
    # What one ladder leaves of its time goes to the next, and one that fails does not stop the rest.
    went_well = [
        play(config, max(1, deadline - time.monotonic()) / (len(CONFIGS) - done))
        for done, config in enumerate(CONFIGS)
    ]
    links = (
        f'<li><a href="{quote(one.stem)}/index.html">{html.escape(one.stem)}</a></li>' for one in CONFIGS
    )
    (SITE / "index.html").write_text(INDEX.format("".join(links)), "utf-8")
    return not all(went_well)


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1])))
