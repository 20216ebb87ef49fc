"""Ids and labels as a spreadsheet hands them back: without leading zeros, or in another letter case."""

import re
from collections.abc import Collection, Iterable

from labelcert import checks
from labelcert.cli.choices import Choices
from labelcert.cli.formats.answer import SKIP
from labelcert.cli.real_labels import is_number
from labelcert.errors import InputError
from labelcert.vocabulary import label_key, plain_key

_DIGITS = 15
"""As many as a spreadsheet keeps of a number."""


def loosely(text: str) -> str:
    """What is left of text after a spreadsheet has had its way. It takes a leading quote as the mark of text."""
    key = plain_key(re.sub(r"\r\n?", "\n", text).strip().removeprefix("'")) or ""
    return re.sub(r"^\+?0*(?=\d+(\.\d+)?$)", "", key)


def _by_loose_form(texts: Iterable[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for text in sorted(texts):
        groups.setdefault(loosely(text), []).append(text)
    return groups


def _roundings(item_id: str) -> list[str]:
    """What a spreadsheet may make of a long number."""
    if not re.fullmatch(rf"[1-9][0-9]{{{_DIGITS},}}", item_id):
        return []
    unit = 10 ** (len(item_id) - _DIGITS)
    return [str((int(item_id) + half) // unit * unit) for half in (0, unit // 2)]


class Ids:
    """The item that an id in a file stands for, within one task."""

    def __init__(
        self, known: Collection[str], requested: Collection[str], queued: Collection[str], in_file: Collection[str]
    ) -> None:
        self._known, self._requested, self._queued, self._in_file = known, _by_loose_form(requested), queued, in_file
        self._rounded = {rounded for item in requested if item not in in_file for rounded in _roundings(item)}

    def match(self, given: str, where: str) -> str:
        if given in self._rounded and given in self._known:
            raise InputError(
                f"{where}: the id '{given}' may be another that a spreadsheet has rounded to {_DIGITS} digits; use the "
                ".xlsx export, or give --exact-ids if the file's ids are intact"
            )
        twins = self._requested.get(loosely(given), [])
        if given in self._known:
            # It may yet be a requested id that the file should hold and lacks. Spreadsheets never add zeros.
            awaited = (twin for twin in twins if twin in self._queued or given not in twins)
            found = [given, *(twin for twin in awaited if twin not in self._in_file and len(twin) >= len(given))]
        else:
            found = [twin for twin in twins if given == twin.strip()] or twins
        if len(found) > 1:
            raise InputError(
                f"{where}: the id '{given}' may stand for any of {checks.listed(found)}, since spreadsheets strip "
                "zeros and change case; use the .xlsx export, or give --exact-ids if the file's ids are intact"
            )
        if not found:
            is_rounded = re.fullmatch(r"\d[.,]?\d*e\+?\d+|\d{15}0+", given, re.IGNORECASE)
            hint = (
                "a spreadsheet has rounded it, so use the .xlsx export, which keeps ids as text"
                if is_rounded
                else "correct the id or remove the row, and check that the file is for this project"
            )
            raise InputError(f"{where}: the predictions have no item '{given}'; {hint}")
        return found[0]


class Labels:
    """The label that an answer stands for, within one task. An alias is saved as it is, since builds apply aliases."""

    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._by_key = {label_key(label): label for label in (*choices.also_accepted, *choices.task.labels)}
        self._by_form = _by_loose_form(self._by_key.values())

    def match(self, given: str, where: str) -> str | None:
        """None is a skip."""
        if label := self._by_key.get(label_key(given)):
            return label
        if len(found := self._by_form.get(loosely(given), [])) == 1:
            return found[0]
        if label_key(given) in (SKIP, SKIP.strip("()")):
            return None
        task = self._choices.task
        members = {key for label in self._by_key.values() for key in task.members(label)} if task.separator else set()
        if members and members.issuperset(task.members(given)):
            return given
        ends, offered = self._choices.score_range, self._choices.task.labels
        if ends and is_number(given) and ends[0] <= float(given) <= ends[1]:
            return given
        hint = checks.nearest(given, offered) if offered else "it has none"
        raise InputError(
            f"{where}: '{given}' is not one of the task's labels; {hint}. Correct it, write {SKIP}, or accept it: in "
            "labelcert_tasks as a label or an alias, or with --add-label"
        )

    def key(self, label: str | None) -> str | None:
        return self._choices.task.key(label)
