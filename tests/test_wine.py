"""The portable tests, on Python for Windows under Wine. `.ci/run` installs both."""

import os
import subprocess

import pytest
from club import ROOT, needs

WINDOWS = ROOT / ".cache/windows"


def on_drive_z(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.mark.slow
@needs("wine")
@pytest.mark.skipif(not (WINDOWS / "installed").exists(), reason="run .ci/install-windows-python first")
def test_the_portable_tests_pass(tmp_path):
    env = os.environ | {
        "WINEPREFIX": str(tmp_path / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "winedbg.exe,mscoree,mshtml=d",  # each would wait for a person
        "WINEPATH": on_drive_z(WINDOWS / "Library/bin"),
        "PYTHONPATH": on_drive_z(ROOT),
    }

    def python(*arguments):
        # Into a file, since Wine's own services would hold a pipe open.
        with open(tmp_path / "printed", "w+") as printed:
            options = {"stdin": subprocess.DEVNULL, "stdout": printed, "stderr": printed, "timeout": 1500}
            done = subprocess.run(["wine", WINDOWS / "python.exe", *arguments], cwd=ROOT, env=env, **options)
        shown = (tmp_path / "printed").read_text(errors="replace")
        assert done.returncode == 0, shown
        return shown

    assert "win32" in python("-c", "import sys; print(sys.platform)")
    share = tmp_path / "wine/dosdevices/unc/localhost/c$"  # as Windows shares its own drive
    share.parent.mkdir(parents=True)
    share.symlink_to(tmp_path / "wine/drive_c")
    shown = python("-m", "pytest", "tests/portable", "--override-ini", "cache_dir=C:/cache", "--tb=short")
    assert " passed" in shown
    assert "skipped" not in shown
