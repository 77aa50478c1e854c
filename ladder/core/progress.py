"""How long work tells of its progress, without knowing who listens."""


class ProgressListener:
    def tell(self, message: str) -> None:
        """Something that the user should know."""

    def show(self, done: int, total: int, remark: str = "") -> None:
        """Called several times a second during play."""

    def finish(self) -> None:
        """Play is over."""
