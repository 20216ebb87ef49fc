"""`labelcert_tasks`, from the labels that the machine gave."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from labelcert import checks
from labelcert.cli.real_labels import in_alphabetical_order, merged_spellings, real_labels
from labelcert.cli.report import Row
from labelcert.tasks import parse_tasks
from labelcert.words import counted

_PARSER_FAILURE = re.compile(r"(not|un)[ _-]?parse?able|pars(e|ing)[ _-]?(error|failed|failure)", re.IGNORECASE)


def declared_tasks(items: Mapping[tuple[str | None, str], int], declared: Row) -> tuple[Row, list[str]]:
    """The var, and what to tell the user. `items` has the number of items by task and label."""
    by_task = defaultdict[str, Counter[str]](Counter)
    for (named, label), count in items.items():
        by_task[named or "default"][label] += count
    tasks: Row = {}
    notes = ["People will choose among the labels in labelcert_tasks. Fill in its question, and add any missing label."]
    for name, own in sorted(by_task.items()) or [("default", Counter[str]())]:
        task = parse_tasks({name: declared})[name]
        counts = merged_spellings(own, task)
        classes = [label for label in real_labels(counts) if not _PARSER_FAILURE.fullmatch(label)]
        tasks[name] = {"question": None, "labels": in_alphabetical_order(classes)} | declared
        task = parse_tasks(tasks)[name]
        notes.append(f"  Task {name}: {checks.listed(task.labels) or 'no label'}.")
        if unlisted := sum(map(task.is_unlisted, counts)):
            notes.append(f"  Not listed, and so read as abstentions: {counted(unlisted, 'other label')}.")
        notes += [f"  {hint}" for hint in task.hints_of_sets(counts)]
    return tasks, notes
