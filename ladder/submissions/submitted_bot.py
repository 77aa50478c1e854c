"""Make a bot of the files in one submission."""

import io
from pathlib import PurePosixPath

from ladder.config.bot_description import DEFAULT_MAIN, DESCRIPTION_FILE
from ladder.core.errors import listed
from ladder.runtime.bot_files import Files, UnusableFiles, check_room
from ladder.submissions.archive import (
    check_zip_size,
    is_archive,
    read_archive,
    read_members,
    wanted_members,
)
from ladder.submissions.bot_layout import AS_TEXT, NOTEBOOK, why_file_is_no_bot
from ladder.submissions.handed_in import HandedIn
from ladder.submissions.unpack import Unpacked, files_with_a_bot, the_bot_among

_MOST_ZIPS = 5
_CODE = (".py", NOTEBOOK, AS_TEXT)


def submitted_bot(submission: HandedIn) -> tuple[Unpacked, str]:
    """With a remark, if any file was passed over. Raises UnusableFiles."""
    wanted, remark = wanted_members(submission.members), ""
    if not wanted:
        raise UnusableFiles("it holds no file")
    first = next(iter(wanted))
    if len(wanted) == 1 and is_archive(first):
        check_zip_size(wanted[first].size)
        files = read_archive(first, io.BytesIO(wanted[first].read(first).content))
    else:
        files = read_members(submission.members)
        if submission.mend_names:
            files, remark = submission.mend_names(files)
    files = _with_zipped_bots(files)
    if len(files) == 1 and (why := _why_lone_file_is_no_bot(next(iter(files)))):
        raise UnusableFiles(why)
    bot = the_bot_among(files)
    if DEFAULT_MAIN in bot.files and DESCRIPTION_FILE not in bot.files:
        sources = {name: file.content for name, file in bot.files.items() if name.lower().endswith(".py")}
        mains = files_with_a_bot(sources)
        if DEFAULT_MAIN in mains and (others := [name for name in mains if name != DEFAULT_MAIN]):
            remark = f"{DEFAULT_MAIN} is what plays, though there is a bot in {listed(others, 3)} too"
    own = {name: file for name, file in bot.files.items() if name != DESCRIPTION_FILE}
    is_described = any(PurePosixPath(name).name == DESCRIPTION_FILE for name in files)
    if len(own) == 1 and not is_described:
        return Unpacked(own, is_folder=False), remark
    return bot, remark


def _why_lone_file_is_no_bot(name: str) -> str | None:
    if name.lower().endswith((*_CODE, DESCRIPTION_FILE)):
        return None
    return f"{name[:100]}: {why_file_is_no_bot(PurePosixPath(name)) or 'it is no bot; hand in a .py file'}"


def _with_zipped_bots(files: Files) -> Files:
    """A zip that holds no bot is the bot's data, and stays as it is."""
    zips = [name for name in files if is_archive(name)]
    if DEFAULT_MAIN in files or DESCRIPTION_FILE in files or len(zips) > _MOST_ZIPS:
        return files
    has_loose_code = any(name.lower().endswith(_CODE) for name in files)
    opened = dict(files)
    for name in zips:
        try:
            inside = read_archive(name, io.BytesIO(files[name].content))
        except UnusableFiles as unusable:
            if has_loose_code:
                continue
            raise UnusableFiles(f"{name[:100]}: {unusable}") from None
        if any(inner.lower().endswith((*_CODE, DESCRIPTION_FILE)) for inner in inside):
            del opened[name]
            opened |= {f"{name}/{inner}": file for inner, file in inside.items()}
    check_room(len(opened), sum(len(file.content) for file in opened.values()))
    return opened
