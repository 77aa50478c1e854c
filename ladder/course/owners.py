"""Share out the submissions of some downloads among the bots that they are for."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from ladder.course.aliases import is_fit_for_a_file
from ladder.course.identify import Identifier, Unclear, stem
from ladder.course.roster import Student
from ladder.submissions.bot_layout import why_file_is_no_bot
from ladder.submissions.platforms import Sender, Submission, read_submissions


@dataclass
class Owners:
    students: list[Student]
    submissions: dict[str, list[Submission]] = field(default_factory=lambda: defaultdict(list))  # by alias
    unmatched: list[tuple[Submission, str]] = field(default_factory=list)  # each with the reason


def by_roster(sources: Sequence[Path], students: list[Student], stack: ExitStack) -> Owners:
    identifier, owners = Identifier(students), Owners(students)
    for source in sources:
        submissions = read_submissions(source, identifier.is_student, stack)
        identifier.learn_assignment(submissions)
        for submission in submissions:
            for sender in submission.senders:
                try:
                    own = owners.submissions[identifier.identify(sender).alias]
                except Unclear as unclear:
                    owners.unmatched.append((submission, str(unclear)))
                else:
                    own += [] if submission in own else [submission]
    return owners


def by_file_names(sources: Sequence[Path], stack: ExitStack) -> Owners:
    """Without a roster, each sender stands for a student, and names the bot."""
    found = [one for source in sources for one in read_submissions(source, lambda name: False, stack)]
    senders = {one.senders[0] for one in found}
    namesakes = Counter(_bot_name(sender).lower() for sender in senders)
    owners = Owners([])
    for submission in found:
        sender = submission.senders[0]
        name = _bot_name(sender)
        if sender.number and namesakes[name.lower()] > 1:
            name = f"{name}_{sender.number}"
        if sender.service == "file" and not _may_be_a_bot(submission):
            owners.unmatched.append((submission, "it is no bot"))
        elif not is_fit_for_a_file(name):
            owners.unmatched.append((submission, "its name will not do for a bot; rename it"))
        else:
            name = next((known for known in owners.submissions if known.lower() == name.lower()), name)
            owners.submissions[name].append(submission)
    owners.students = [Student(id=name, alias=name) for name in sorted(owners.submissions)]
    return owners


def _bot_name(sender: Sender) -> str:
    name = stem(sender.name) if sender.service == "file" else sender.name
    return re.sub(r'[\\:*?"<>|#]', "_", name).strip()


def _may_be_a_bot(submission: Submission) -> bool:
    path = Path(submission.label)
    is_file = [member.path for member in submission.members] == [submission.label]
    return not is_file or path.suffix.lower() == ".py" or bool(why_file_is_no_bot(path))
