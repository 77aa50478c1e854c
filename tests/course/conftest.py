import pytest
from club import COIN, GREEDY, Club, zipped


class Course(Club):
    def __init__(self, folder):
        super().__init__(folder)
        self.write("house/coin.py", COIN.read_bytes())
        self.write("house/greedy.py", GREEDY.read_bytes())
        self.write("roster.csv", "id,name,alias\ns001,Student One,badger\ns002,Student Two,otter\n")

    def config(self, **keys):
        format = {"kind": "benchmark", "baselines": ["coin"]}
        ours = {"roster": "roster.csv", "bots": ["entries/*", "house/coin.py"], "format": format, "trials": 1}
        super().config(**ours | keys)

    def take(self, *arguments):
        """The rows of an import."""
        return self.json("import", *arguments, "--to", "cup.yaml")["rows"]

    def listed(self, config="cup.yaml"):
        return self.json("entries", "list", config)["rows"]

    def history(self, who, config="cup.yaml"):
        return self.json("entries", "history", config, who)["rows"]

    def marks(self, config="cup.yaml"):
        """Each student's row, after a run."""
        self.ladder("run", config)
        return {row["id"]: row for row in self.json("grade", config)["rows"]}

    def download(self, files, name="all.zip"):
        return self.write(name, zipped(files))

    def entries(self):
        folder = self.folder / "entries"
        return {
            path.relative_to(folder).as_posix(): path.read_text()
            for path in folder.rglob("*")
            if path.is_file()
        }


@pytest.fixture
def course(tmp_path):
    made = Course(tmp_path)
    yield made
    made.assert_nothing_is_left()


@pytest.fixture(scope="module")
def shared_course(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("course"))
