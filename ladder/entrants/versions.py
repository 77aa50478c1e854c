"""A bot's version. Changing how it is worked out would orphan every stored match."""

import codecs
from hashlib import blake2b
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ladder.config.bot_description import DESCRIPTION_FILE
from ladder.config.model import Config
from ladder.core.hashing import digest, hashed_form
from ladder.core.limits import limits_of_play
from ladder.runtime.bot_files import BotFile, Files

if TYPE_CHECKING:
    from ladder.entrants.find import Entry


def content_hash(files: Files) -> str:
    hashes = [
        (name, blake2b(file.content, digest_size=16).hexdigest()) for name, file in as_hashed(files).items()
    ]
    return digest(hashes)


def as_hashed(files: Files) -> Files:
    """With nothing left that the hash does not cover: a source's line ends, a file's mode, or their order.

    Any of those could carry published cards into a match that the same version plays again.
    """
    return {name: BotFile(_plain_source(name, files[name].content), False) for name in sorted(files)}


def version_of(entry: "Entry", content: str, config: Config) -> str:
    """`content` is the hash of its files."""
    limits = limits_of_play(replace(config.settings.limits, **entry.limits))
    # Every stored version has the empty list in its hash.
    parts = [entry.version_name or entry.name, entry.params, [], content]
    if limits != limits_of_play(config.settings.limits):  # a match's id has only the config's
        parts.append(hashed_form(limits))
    return digest(*parts)


def _plain_source(name: str, data: bytes) -> bytes:
    """A source file keeps its hash when an editor changes its line ends."""
    if name.lower().endswith(".py") or name == DESCRIPTION_FILE:
        return data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data
