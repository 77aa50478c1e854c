import os
import shutil
import signal
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter

import pytest
from club import ROOT, Club
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# Under `nohup` or `&` these are ignored, also by the runs that the tests start and then interrupt.
if os.name == "posix":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def pytest_collection_modifyitems(items):
    cases = Counter()
    for item in items:
        cases[item.function] += 1
        if any(cases[item.function] > mark.args[0] for mark in item.iter_markers("slow_after")):
            item.add_marker("slow")
        if "browser" in item.fixturenames:
            item.add_marker("tool")
        programs = [program for mark in item.iter_markers("tool") for program in mark.args]
        if missing := [program for program in programs if not shutil.which(program)]:
            item.add_marker(pytest.mark.skip(f"{' and '.join(missing)} is not installed"))


@pytest.fixture(scope="session", autouse=True)
def _cache_outside_the_home_folder():
    """For what runs without a club, which has a cache of its own."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LADDER_CACHE"] = folder
        yield


@pytest.fixture
def club(tmp_path):
    made = Club(tmp_path)
    yield made
    made.assert_nothing_is_left()


@pytest.fixture(scope="module")
def new_club(tmp_path_factory):
    """For a tournament that several tests look at."""
    made = []

    def make():
        made.append(Club(tmp_path_factory.mktemp("club")))
        return made[-1]

    yield make
    for each in made:
        each.assert_nothing_is_left()


@pytest.fixture(scope="session")
def plug_in(tmp_path_factory):
    """The environment in which the Connect Four example is installed."""
    folder = tmp_path_factory.mktemp("plug-in")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT / "examples/connect_four", check=True, capture_output=True)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "installed")
    return {"PYTHONPATH": str(folder / "installed")}


@pytest.fixture
def old_store():
    return ROOT / "tests/data/stores/format-1/out/ladder.db"


@pytest.fixture
def copied(club, old_store):
    club.write("out/ladder.db", old_store.read_bytes())
    return club


@pytest.fixture(scope="module")
def browser():
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    if not (program := os.environ.get("CHROMIUM") or next(filter(None, found), None)):
        pytest.skip("no Chromium on the PATH or in $CHROMIUM")
    from playwright.sync_api import sync_playwright  # noqa: PLC0415 (the portable tests do without it)

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def visit(browser):
    """Opens a page of a folder, and fails on a console error or a request that leaves the folder."""
    context, problems = browser.new_context(), []
    context.set_default_timeout(20_000)

    def open_page(folder, path="index.html"):
        root = folder if isinstance(folder, str) else folder.as_uri()
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: problems.append(dialog.dismiss() or "a script was injected"))
        page.on("request", lambda request: request.url.startswith(root) or problems.append(request.url))
        page.goto(f"{root}/{path}")
        return page

    yield open_page
    context.close()
    assert problems == []
