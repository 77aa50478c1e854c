"""The portable tests, on Python for Windows under Wine. `.ci/run` installs both."""

import os
import subprocess

import pytest
from club import ROOT, needs

WINDOWS = ROOT / ".cache/windows"
# Wine's services outlive a program, and it signals by process id. This ends them all, and keeps the signals in.
APART = ["unshare", "--pid", "--fork", "--mount-proc", "--kill-child"]
SCRIPT = """
wine wineboot
mkdir -p "$WINEPREFIX/dosdevices/unc/localhost"
ln -s "$WINEPREFIX/drive_c" "$WINEPREFIX/dosdevices/unc/localhost/c$"  # as Windows shares its own drive
: | wine "$1" -m pytest tests/portable --override-ini cache_dir=C:/cache --tb=short > >(cat) 2>&1
status=$?
timeout 20 wineserver --wait
exit $status
"""


def on_drive_z(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.mark.slow
@needs("wine", "unshare")
@pytest.mark.skipif(not (WINDOWS / "installed").exists(), reason="run .ci/install-windows-python first")
def test_the_portable_tests_pass(tmp_path):
    ways = [APART, [*APART, "--map-current-user"]]
    usable = [way for way in ways if subprocess.run([*way, "true"], capture_output=True).returncode == 0]
    if not usable:
        pytest.skip("this machine allows no PID namespace")
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path),
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(tmp_path / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "winedbg.exe,mscoree,mshtml=d",  # each would wait for a person
        "WINEPATH": on_drive_z(WINDOWS / "Library/bin"),
        "PYTHONPATH": on_drive_z(ROOT),
    }
    command = [*usable[0], "bash", "-c", SCRIPT, "bash", WINDOWS / "python.exe"]
    options = {"cwd": ROOT, "env": env, "start_new_session": True, "timeout": 1500, "errors": "replace"}
    done = subprocess.run(command, input="", capture_output=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "platform win32" in done.stdout
    # Wine 8 gives a process its own CPU time when it asks for another's, so the clock's test is skipped.
    assert " passed, 1 skipped" in done.stdout or "skipped" not in done.stdout
