"""A request that cannot be met."""


class Refused(Exception):
    """With its HTTP status, and words that may be shown to whoever asked."""

    def __init__(self, status: int, why: str) -> None:
        super().__init__(why)
        self.status = status
