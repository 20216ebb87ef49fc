"""Adding to a user's YAML file, with every line of theirs left as it is."""

import textwrap
from typing import Any

import yaml

from labelcert.errors import InputError


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def choose_scalar_style(self) -> Any:
        style = super().choose_scalar_style()
        return '"' if style == "'" else style

    def ignore_aliases(self, data: Any) -> bool:
        return True


def dumped(value: Any, flow: bool | None = False) -> str:
    return yaml.dump(value, Dumper=_Dumper, default_flow_style=flow, sort_keys=False, allow_unicode=True, width=10**6)


def loaded(name: str, text: str) -> dict[str, Any]:
    try:
        document = yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        raise InputError(f"{name} is not valid YAML: {error}\nCorrect it, and run `labelcert init` again.") from None
    if not isinstance(document, dict):
        raise InputError(f"{name} holds no keys; correct it, and run `labelcert init` again")
    return document


def with_entries(name: str, text: str, key: str, entries: Any) -> str:
    """The text with a mapping's or a list's entries added at the start of a top-level key."""
    before = loaded(name, text)
    held = before.get(key) or type(entries)()
    edited = _edited(text, key, entries, "\r\n" if "\r\n" in text else "\n")
    try:
        wanted = entries + held if isinstance(entries, list) else entries | held
        is_right = yaml.safe_load(edited) == before | {key: wanted}
    except (yaml.YAMLError, TypeError):
        is_right = False
    if not is_right:
        raise InputError(
            f"{name} cannot be edited safely; add this, and run `labelcert init` again:\n{dumped({key: entries})}"
        )
    return edited


def _edited(text: str, key: str, entries: Any, newline: str) -> str:
    def block(indent: int) -> str:
        return ("\n" + textwrap.indent(dumped(entries).rstrip(), " " * indent)).replace("\n", newline)

    root = yaml.compose(text)
    name, value = next((pair for pair in (root.value if root else []) if pair[0].value == key), (None, None))
    if name is None or value is None:
        gap = "" if not text.strip() else newline if text.endswith("\n") else 2 * newline
        return f"{text}{gap}{key}:{block(2)}{newline}"
    start, end = value.start_mark.index, value.end_mark.index
    if not value.value or isinstance(value, yaml.ScalarNode):
        return text[:start].rstrip(" ") + block(2) + text[end:]
    if value.flow_style:
        return f"{text[: start + 1]}{dumped(entries, flow=True).strip()[1:-1]}, {text[start + 1 :]}"
    line_end = text.index(newline, name.end_mark.index)
    return text[:line_end] + block(value.start_mark.column) + text[line_end:]
