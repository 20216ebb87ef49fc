"""Adding to a user's YAML file, with every line of theirs left as it is.

ruamel.yaml's round trip would reformat some of those lines, such as `a: ~` and mixed indentation. So it only finds the
place and writes the new entries. PyYAML then reads the result, as dbt will.
"""

import io
import re
import sys
import textwrap
from contextlib import suppress
from typing import Any

import yaml
from ruamel.yaml import YAML, ScalarNode
from ruamel.yaml.emitter import Emitter
from ruamel.yaml.error import YAMLError

from labelcert.errors import InputError


class _DoubleQuoting(Emitter):
    """Only double quotes can hold every character on one line."""

    def choose_scalar_style(self) -> Any:
        style = super().choose_scalar_style()
        return '"' if style == "'" else style


def loaded(name: str, text: str) -> dict[str, Any]:
    try:
        document = yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        raise InputError(f"{name} is not valid YAML: {error}\nCorrect it, and run this again.") from None
    if not isinstance(document, dict):
        raise InputError(f"{name} holds no keys; correct it, and run this again")
    return document


def with_entries(name: str, text: str, key: str, entries: Any) -> str:
    """The text with a mapping's or a list's entries added at the start of a top-level key."""
    before = loaded(name, text)
    held = before.get(key) or type(entries)()
    with suppress(YAMLError, yaml.YAMLError, TypeError):
        wanted = entries + held if isinstance(entries, list) else entries | held
        edited = _edited(text, key, entries, "\r\n" if "\r\n" in text else "\n")
        if yaml.safe_load(edited) == before | {key: wanted}:
            return edited
    raise InputError(
        f"{name} cannot be edited safely; add this, and run `labelcert init` again:\n{_dumped({key: entries})}"
    )


def _dumped(value: Any, flow: bool = False) -> str:
    """As YAML 1.1, in which a label such as `no` or `007` needs quotes."""
    writer, stream = YAML(typ="safe", pure=True), io.StringIO()
    writer.Emitter, writer.version = _DoubleQuoting, (1, 1)
    writer.width, writer.default_flow_style = sys.maxsize, flow
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.representer.sort_base_mapping_type_on_output = False
    writer.dump(value, stream)
    return textwrap.dedent(stream.getvalue().partition("---")[2]).strip()


def _edited(text: str, key: str, entries: Any, newline: str) -> str:
    def block(indent: str = "  ") -> str:
        return ("\n" + textwrap.indent(_dumped(entries), indent)).replace("\n", newline)

    root = YAML(typ="safe", pure=True).compose(text)
    name, value = next((pair for pair in (root.value if root else []) if pair[0].value == key), (None, None))
    if name is None or value is None:
        gap = "" if not text.strip() else newline if text.endswith("\n") else 2 * newline
        return f"{text}{gap}{key}:{block()}{newline}"
    start, end = value.start_mark.index, value.end_mark.index
    line_end = name.end_mark.index + len(text[name.end_mark.index :].splitlines()[0])
    if start == end:  # nothing follows the key
        return text[:line_end] + block() + text[line_end:]
    if not value.value or isinstance(value, ScalarNode):
        return text[:start].rstrip(" ") + block() + text[end:]
    if value.flow_style:
        inside = text.index("[" if value.id == "sequence" else "{", start) + 1
        return f"{text[:inside]}{_dumped(entries, flow=True)[1:-1]}, {text[inside:]}"
    first_entry = re.search(r"[\r\n]( *)[^\s#]", text[line_end:])
    return text[:line_end] + block(first_entry[1] if first_entry else "") + text[line_end:]
