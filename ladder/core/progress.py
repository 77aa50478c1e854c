"""How long work tells of its progress, without knowing who listens."""


class ProgressListener:
    def notify(self, message: str) -> None:
        """Something that the user should know."""

    def update(self, done: int, total: int, remark: str = "") -> None:
        """Called several times a second during play."""

    def finish(self) -> None:
        """Play is over."""
