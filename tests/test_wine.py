"""The portable tests, on Python for Windows under Wine."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from club import ROOT, needs

WINDOWS = ROOT / ".cache/windows"
# This ends Wine's services with the test, and keeps its signals from every other process.
APART = ["unshare", "--pid", "--fork", "--mount-proc", "--kill-child"]
# Debian's Wine has no preloader, so a heap at a random address can lie on pages that Windows needs.
SAME_ADDRESSES = ["setarch", "--addr-no-randomize"]
AS_NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
SCRIPT = """
wine wineboot
mkdir -p "$WINEPREFIX/dosdevices/unc/localhost"
ln -s "$WINEPREFIX/drive_c" "$WINEPREFIX/dosdevices/unc/localhost/c$"  # as Windows shares its own drive
: | wine ../windows/python.exe -m pytest tests/portable --tb=short > >(cat) 2>&1
status=$?
timeout 20 wineserver --wait
exit $status
"""


def on_drive_z(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture
def home():
    """A copy of the project and of Python, where a user other than root can work."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT, f"{folder}/project", ignore=shutil.ignore_patterns(".git", ".venv*", ".cache"))
        shutil.copytree(WINDOWS, f"{folder}/windows")
        if os.geteuid() == 0:
            subprocess.run(["chown", "-R", "65534", folder], check=True)
        yield Path(folder)


@pytest.mark.slow
@needs("wine", "unshare", "setpriv", "setarch")
@pytest.mark.skipif(not (WINDOWS / "installed").exists(), reason="run .ci/install-windows-python first")
def test_the_portable_tests_pass(home):
    apart = [*SAME_ADDRESSES, *APART, *(AS_NOBODY if os.geteuid() == 0 else ["--map-current-user"])]
    if subprocess.run([*apart, "true"], capture_output=True).returncode:
        pytest.skip("this machine allows no PID namespace, or no fixed addresses")
    env = {
        "PATH": os.defpath,
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(home / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "winedbg.exe,mscoree,mshtml=d",  # each would wait for a person
        "WINEPATH": on_drive_z(home / "windows/Library/bin"),
        "PYTHONPATH": on_drive_z(home / "project"),
    }
    options = {"cwd": home / "project", "env": env, "start_new_session": True, "timeout": 1500}
    done = subprocess.run([*apart, "bash", "-c", SCRIPT], input=b"", capture_output=True, **options)
    shown = (done.stdout + done.stderr).decode(errors="replace")
    assert done.returncode == 0, shown
    assert "platform win32" in shown
    # Wine 8 gives a process its own CPU time when it asks for another's, so the clock's test is skipped.
    assert all("CPU time" in line for line in shown.splitlines() if line.startswith("SKIPPED"))
