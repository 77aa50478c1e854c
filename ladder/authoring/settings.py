"""A ladder's config as one author can use it."""

from msgspec.structs import replace

from ladder.config.model import Config


def for_author(config: Config) -> Config:
    """For an author, who has no secret seed, and whose bot must be in a process to be measured."""
    isolation = "process" if config.settings.isolation == "none" else config.settings.isolation
    return replace(config, settings=replace(config.settings, seed=0, isolation=isolation))
