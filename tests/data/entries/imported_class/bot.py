from search import Coin  # noqa: F401
