"""A class of 40 students, and their untidy submissions as Moodle gives them."""

from club import BOTS, ENTRIES, ROOT, bot_source, notebook, zipped

INDEPENDENT = ROOT / "tests/data/independent"  # bots written for these tests, none a copy of another
IDS = [f"student{number:02}" for number in range(1, 41)]
GREEDY = (BOTS / "thieves_greedy.py").read_text()


def guesser(number):
    """A weak bot that plays unlike any other."""
    return bot_source(
        f"return view.legal[(view.turn * {number} + self.rng.randrange({number})) % len(view.legal)]"
    )


def handed_in():
    """By student's number: the files, by name. 39 and 40 sent nothing."""
    files = {number: {"agent.py": guesser(number)} for number in range(1, 39)}
    for number, bot in enumerate(sorted(INDEPENDENT.glob("*.py"))[:4], 1):
        files[number] = {"bot.py": bot.read_text()}
    relative = {path.name: path.read_bytes() for path in (ENTRIES / "relative_data").glob("*.*")}
    return files | {
        5: {"Final version (2).PY": guesser(5).replace("\n", "\r\n").encode("utf-8-sig")},
        6: {"work.zip": zipped({"work/work/agent.py": guesser(6), "__MACOSX/work/._agent.py": "x"})},
        7: {"Untitled.ipynb": notebook("!pip install ladder-extras", guesser(7))},
        8: {"agent.py": guesser(8), "report.pdf": "%PDF"},
        9: {"code.zip": zipped(relative), "report.pdf": "%PDF"},
        10: {"all.zip": zipped({"main.py": guesser(10), "venv/pyvenv.cfg": "", "venv/lib/x.py": guesser(1)})},
        11: {"agent.py": bot_source("print('turn', view.turn)\nassert view.turn < 12 or self.seat")},
        12: {"agent.py": "def act(:"},
        13: {"agent.py": bot_source(top="import tensorflow_of_my_own")},
        14: {"first.py": guesser(14), "second.py": guesser(41)},
        15: {"report.pdf": "%PDF"},
        16: {"agent.zip": zipped({"../../agent.py": guesser(16)})},
        17: {"agent.py": bot_source("return 'resign'")},
        18: {"agent.py": "# all my own work\n" + GREEDY.replace("state", "position")},
        19: {"agent.py": files[2]["bot.py"]},
    }


def moodle_zip(files, new_names=()):
    names = {number: f"Student {number:02}" for number in files} | dict(new_names)
    return zipped(
        {
            f"{names[number]}_{7000 + number}_assignsubmission_file/{name}": content
            for number, own in files.items()
            for name, content in own.items()
        }
    )


def worksheet():
    """Moodle's, for the final. Student 4 is a day late, and so is student 3."""
    lines = [
        'Identifier,"Full name","ID number",Status,Grade,"Maximum Grade","Last modified (submission)",'
        '"Last modified (grade)","Feedback comments"'
    ]
    for number, identity in enumerate(IDS, 1):
        day = "Tuesday, 2" if number in (3, 4) else "Monday, 1"
        time = f"{day} March 2027, 9:30 AM" if number < 39 else "-"
        lines.append(f'"Participant {7000 + number}","Student {number:02}",{identity},,,100.00,"{time}",-,')
    return "\n".join([*lines, ""])


def write_downloads(club):
    """In the first week, only the first 30 have handed anything in.

    By the end, one has mended a typo, one has changed their name, and one has sent their bot by email.
    """
    rows = [f"Student,{one[-2:]},{one},{one}@example.org," for one in IDS]
    participants = "\r\n".join(['"First name","Last name","ID number","Email address",Groups', *rows, ""])
    club.write("downloads/participants.csv", participants.encode("utf-8-sig"))
    files = handed_in()
    club.write("downloads/week1.zip", moodle_zip({number: files[number] for number in range(1, 31)}))
    club.write("downloads/final.zip", moodle_zip(files | {12: {"agent.py": guesser(12)}}, {20: "New Name"}))
    club.write("downloads/worksheet.csv", worksheet())
    club.write("downloads/student39.py", files[1]["bot.py"])
    club.write("downloads/second.zip", moodle_zip({number: {"agent.py": bot_source()} for number in (1, 2)}))
