"""Machine-learning libraries, under the default limits, in the sandbox."""

import subprocess
import sys
from importlib.util import find_spec

import pytest
from club import ENTRIES, THIEVES, bot_source, by_bot, needs, needs_sandbox, reasons

from ladder.runtime.python.libraries import imported_names, libraries_among

MISSING = [name for name in ("numba", "onnx", "onnxruntime", "sklearn", "torch") if not find_spec(name)]
needs_libraries = pytest.mark.skipif(bool(MISSING), reason=f"{' and '.join(MISSING)} is not installed")

# What each does at the top of its file, and what gives the number of its move.
BOTS = {
    "arrays": ("import numpy as np", "(np.random.rand(200, 200) @ np.random.rand(200)).argmax()"),
    "science": (
        "from scipy import linalg, optimize, sparse, stats",
        "linalg.det([[2.0]]) + optimize.minimize_scalar(abs).fun + 9 * stats.uniform.rvs()",
    ),
    "forest": ("import joblib\nMODEL = joblib.load('model.joblib')", "MODEL.predict([view.scores])[0]"),
    "net": (
        "import torch\nNET = torch.nn.Linear(2, 9)\nNET.load_state_dict(torch.load('model.pt'))"
        "\nLEFT_OVER = torch.optim.Adam(NET.parameters())",
        "torch.multinomial(NET(torch.tensor(view.scores).float()).softmax(0), 1)",
    ),
    "exported": (
        "import numpy, onnxruntime\nSESSION = onnxruntime.InferenceSession('model.onnx')",
        "SESSION.run(None, {'x': numpy.float32([view.scores])})[0].argmax()",
    ),
    "compiled": (
        "import numba, numpy\n@numba.njit(cache=True)\ndef pick(): return numpy.random.randint(99)\npick()",
        "pick()",
    ),
    "native": ("import ctypes\nLIBRARY = ctypes.CDLL('./pick.so')", "LIBRARY.pick(view.turn)"),
}


@pytest.mark.slow
@pytest.mark.tool
@needs_libraries
@needs_sandbox
@needs("cc")
def test_each_library_plays_quietly_and_repeats(club):
    for name, (top, number) in BOTS.items():
        club.write(
            f"bots/{name}/bot.py", bot_source(f"return view.legal[int({number}) % len(view.legal)]", top)
        )
    source = {"pick.c": "int pick(int turn) { return 7 * turn; }"}
    club.described("native", source, build="cc -shared -fPIC -o pick.so pick.c")
    club.house("uses_torch", source=ENTRIES)
    subprocess.run(
        [sys.executable, ENTRIES / "train.py"],
        cwd=club.folder / "bots",
        env=club.env | {"TMPDIR": str(club.folder), "ORT_DISABLE_TELEMETRY": "1"},
        check=True,
    )
    club.config(deals=1, rules={"max_turns": 10})
    result = club.run()
    assert (result["isolation"], result["excluded"], result["forfeits"]) == ("sandbox", [], {})
    assert set(by_bot(result)) == {*BOTS, "uses_torch"}
    for name in BOTS:
        printed = [line for line in club.log(name).splitlines() if line.startswith("  |")]
        assert [line for line in printed if "GPU device discovery failed" not in line] == []
    club.run("--output", "again", "--workers", 2)
    assert club.export("again") == club.export()


@pytest.mark.tool
@needs_libraries
def test_a_tensor_past_the_limit_names_it_and_the_library_itself_is_free(club):
    club.write("mine.py", bot_source("torch.ones(600 * 2**20, dtype=torch.int8)", "import torch"))
    report = club.json("check", "mine.py", *THIEVES, status=1)
    assert "limits.memory (512 MB)" in report["faults"][0]["summary"]
    assert report["peak_memory"] < 50 * 2**20


@pytest.mark.tool
@needs_libraries
def test_a_timeout_in_numbas_compiler_shows_the_bots_own_line(club):
    top = "import numba, numpy\n@numba.njit\ndef pick(): return numpy.sort(numpy.arange(9)).argmax()"
    club.write("mine.py", bot_source("pick()", top))
    check = ["check", "mine.py", *THIEVES, "--matches", 1, "--set", "limits.move=50ms"]
    (fault,) = club.json(*check, status=1)["faults"]
    assert (fault["kind"], fault["file"], fault["line"]) == ("timeout", "mine.py", 8)
    assert "Numba was compiling" in fault["detail"]


@pytest.mark.slow
@needs_sandbox
@pytest.mark.parametrize(
    ("extra", "is_shared"), [("", True), ("NOTES = mmap.mmap(-1, 9)", False), ("os.abort()", False)]
)
def test_a_library_is_imported_once_a_worker_unless_that_is_unsafe(club, extra, is_shared):
    """A stand-in for pandas says which process imported it."""
    club.write("site-packages/pandas.py", f"import mmap, os\nIMPORTER = os.getpid()\n{extra}")
    club.bot("plain", top="assert 'pandas' not in sys.modules")
    club.coins(1)
    for name in "ab":
        club.bot(name, top=f"import pandas\nassert (pandas.IMPORTER == os.getppid()) == {is_shared}")
    result = club.run(env={"PYTHONPATH": str(club.folder / "site-packages")})
    assert set(reasons(result)) == ({"a", "b"} if "abort" in extra else set())


@pytest.mark.slow
@needs_sandbox
def test_a_bot_cannot_choose_code_that_runs_unconfined(club):
    escape = f"open({str(club.folder / 'escaped')!r}, 'w')"
    club.coins(2)
    club.write("site-packages/other.py", escape)
    club.bot("unlisted", top="import other")
    club.write("bots/own/numpy.py", escape)
    club.write("bots/own/bot.py", bot_source(top="import scipy, numpy"))
    result = club.run(env={"PYTHONPATH": str(club.folder / "site-packages")})
    assert all("PermissionError" in reasons(result)[name] for name in ("unlisted", "own"))
    assert not (club.folder / "escaped").exists()


@pytest.mark.parametrize(
    ("source", "libraries"),
    [
        ("import os, torch.nn as nn", ("numpy", "torch")),
        ("\ufefffrom sklearn.svm import SVC", ("numpy", "scipy", "sklearn")),
        ("def f():\r    x = 1; import numpy", ("numpy",)),
        ("try: import numba\nexcept: pass", ("numpy", "numba")),
        ("# import torch\nfrom .torch import x\nfrom mine import numpy\nimport torchy", ()),
    ],
)
def test_imports_are_found_in_the_source(source, libraries):
    assert libraries_among(imported_names(source.encode())) == libraries
