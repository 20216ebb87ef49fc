"""`labelcert_tasks`, from the labels that the machine gave."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from labelcert import checks
from labelcert.cli.real_labels import in_alphabetical_order, merged_spellings, real_labels
from labelcert.cli.report import Row
from labelcert.tasks import Task
from labelcert.words import counted


def declared_tasks(items: Mapping[tuple[str | None, str], int]) -> tuple[Row, list[str]]:
    """The var, and what to tell the user. `items` has the number of items by task and label."""
    by_task = defaultdict[str, Counter[str]](Counter)
    for (task, label), count in items.items():
        by_task[task or "default"][label] += count
    tasks: Row = {}
    notes = ["People will choose among the labels in labelcert_tasks. Fill in its question, and add any missing label."]
    for name, own in sorted(by_task.items()):
        counts = merged_spellings(own, Task())
        labels = in_alphabetical_order(real_labels(counts))
        tasks[name] = {"question": None, "labels": labels}
        notes.append(f"  Task {name}: {checks.listed(labels) or 'no label'}.")
        if stray := len(counts) - len(labels):
            notes.append(f"  Not listed: {counted(stray, 'rare label')}, which could give an item's answer away.")
    return tasks, notes
