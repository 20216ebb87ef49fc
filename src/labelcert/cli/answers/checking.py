"""A file's answers as rows for the ledger, or the reasons why none may be saved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone

from dateutil.parser import isoparse

from labelcert import checks
from labelcert.cli.answers.ledger import TIME, key
from labelcert.cli.answers.matching import Ids, Labels, loosely
from labelcert.cli.formats.answer import Answer
from labelcert.cli.report import Row
from labelcert.errors import InputError
from labelcert.words import counted

_MAX_PROBLEMS = 5


@dataclass(frozen=True)
class ImportOptions:
    """The options of `labelcert import`."""

    blind: bool | None = None
    annotator: str | None = None
    task: str | None = None
    question: str | None = None
    added_labels: Sequence[str] = ()
    exact_ids: bool = False
    encoding: str = "utf-8-sig"


@dataclass(frozen=True)
class Known:
    """What the answers to one task are matched against."""

    ids: Ids
    labels: Labels


def check_complete(answers: Sequence[Answer], options: ImportOptions) -> None:
    """Ask at once for all that the file leaves unsaid."""
    lacks = []
    if options.blind is None and any(answer.is_blind is None for answer in answers):
        lacks.append(
            "The file does not show whether the answers are blind. Give --blind if the annotators saw nothing of the "
            "machine's labels, or --not-blind: such answers serve as final labels, but are no evidence."
        )
    unnamed = next((answer for answer in answers if not answer.annotator_id), None)
    if unnamed and not (options.annotator or "").strip():
        lacks.append(f"{unnamed.where} does not say who answered. Give --annotator NAME, or fill in annotator_id.")
    if lacks:
        raise InputError("\n".join(lacks))


def ledger_rows(
    answers: Sequence[Answer], tasks: Mapping[str, Known], options: ImportOptions, origin: str
) -> list[Row]:
    """One row for each answer, in their order."""
    now, rows, problems = datetime.now(timezone.utc), [], []
    at_one_time: dict[object, tuple[Answer, Row]] = {}
    for answer in answers:
        try:
            row = _row(answer, tasks, options, now) | {"origin": origin}
        except InputError as problem:
            problems.append(str(problem))
            continue
        rows.append(row)
        first, other = at_one_time.setdefault((key(row), row["labeled_at"], row["label"] is None), (answer, row))
        labels = tasks[row["task"]].labels
        if labels.key(other["label"]) != labels.key(row["label"]):
            problems.append(
                f"{answer.where}: {row['annotator_id']} gives item '{row['item_id']}' the label '{row['label']}', but "
                f"'{other['label']}' in {first.where}; keep the first answer, or name each person in annotator_id"
            )
    if problems:
        more = [f"... and {len(problems) - _MAX_PROBLEMS:,} more."] * (len(problems) > _MAX_PROBLEMS)
        heading = f"nothing was imported, because of {counted(len(problems), 'problem')}:"
        raise InputError("\n".join([heading, *problems[:_MAX_PROBLEMS], *more]))
    return rows


def _row(answer: Answer, tasks: Mapping[str, Known], options: ImportOptions, now: datetime) -> Row:
    if not answer.item_id:
        raise InputError(f"{answer.where} has a label but no item_id; fill it in, or remove the row")
    name = _task(answer, list(tasks), options.task)
    return {
        "task": name,
        "item_id": tasks[name].ids.match(answer.item_id, answer.where),
        "annotator_id": (answer.annotator_id or options.annotator or "").strip(),
        "label": tasks[name].labels.match(answer.label, answer.where),
        "is_blind": answer.is_blind is not False and options.blind is not False,
        "labeled_at": f"{_time(answer) or now:{TIME}}",
    }


def _task(answer: Answer, names: list[str], option: str | None) -> str:
    given = answer.task or option
    found = [given] if given in names else [name for name in names if not given or loosely(name) == loosely(given)]
    if len(found) != 1:
        problem = f"names the task '{given}', which the predictions lack" if given else "does not name its task"
        raise InputError(f"{answer.where} {problem}; give one of {checks.listed(names)}, in the file or with --task")
    if option not in (None, found[0]):
        raise InputError(f"{answer.where} is for the task '{given}', not '{option}'; leave out --task")
    return found[0] or ""


def _time(answer: Answer) -> datetime | None:
    try:
        time = isoparse(answer.labeled_at) if answer.labeled_at else None
    except ValueError:
        time = datetime.min
    if time and not 1970 <= time.year < 9999:
        raise InputError(
            f"{answer.where}: labeled_at is '{answer.labeled_at}'; write it like 2025-03-31 14:00, or remove the column"
        )
    return time.astimezone(timezone.utc) if time and time.tzinfo else time
