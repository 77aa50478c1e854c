"""A course from each release opens with its aliases, lateness and marks as they were."""

import json
import zipfile

import pytest
from club import ROOT, needs_sandbox
from hosted import hosting

COURSES = ROOT / "tests/data/courses"


@pytest.mark.parametrize("name", ["before-the-register", pytest.param("register-1", marks=pytest.mark.slow)])
def test_it_is_taken_over_and_outlasts_a_new_class_list(club, name):
    zipfile.ZipFile(COURSES / f"{name}.zip").extractall(club.folder)
    expected = json.loads((club.folder / "expected.json").read_text())

    def rows():
        graded = club.json("grade", "configs/marked.yaml")["rows"]
        return [{key: row[key] for key in old} for row, old in zip(graded, expected, strict=True)]

    assert any("late" in (row["remark"] or "") for row in expected)
    assert rows() == expected
    club.write("roster.csv", (club.folder / "downloads/class.csv").read_bytes())
    assert (
        club.json("import", "downloads/final.zip", "--to", "configs/marked.yaml", "--keep-working")["rows"][
            0
        ]["status"]
        == "same"
    )
    assert club.json("run", "configs/marked.yaml")["played"] == 0
    assert rows() == expected


@pytest.mark.slow
@needs_sandbox
def test_a_hosted_ladder_keeps_its_links_ratings_and_waiting_uploads(club):
    zipfile.ZipFile(COURSES / "register-2.zip").extractall(club.folder)
    token = (club.folder / "token.txt").read_text()
    with hosting(club) as host:
        script = host.script({"token": token})
        assert [one["status"] for one in script.settled()] == ["plays", "plays", "broken", "plays"]
        assert "missing" in script.get("/api/submissions/3").json()["check"]["faults"][0]["detail"]
        assert host.signed_in({"link": token}).get("/me.html").text.count("Rated <b>") >= 2
