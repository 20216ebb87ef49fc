"""The types of settings, and pydantic's findings as messages that say what to do."""

import difflib
import json
from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, Any, ClassVar, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from labelcert.errors import InputError

OTHER_PERIODS = "all"
"""In a setting that is given by period, the key of the value for the periods that are not named."""

C = TypeVar("C", bound="Checked")


class Checked(BaseModel):
    """Settings as YAML gives them. A field's description is the hint for a value that is missing or out of range."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    by_period: ClassVar[tuple[str, ...]] = ()
    """The settings that may be a map from periods to values. Their fields hold the value for the other periods."""
    _exceptions: Mapping[str, Mapping[str, Any]] = {}

    def of_period(self: C, period: str) -> C:
        """The settings as they stand for one period."""
        if not self._exceptions:
            return self
        own = self.model_copy(update=self._exceptions.get(period))
        own._exceptions = {}
        return own

    def unknown_periods(self, present: Collection[str], where: str) -> list[str]:
        """A warning for each period that a setting names and the predictions lack. It may be one that is to come."""
        return [
            f"{where}{name} names the period '{period}', which the predictions lack; {nearest(period, present)}"
            for period, own in self._exceptions.items()
            if present and period not in (*present, OTHER_PERIODS)
            for name in own
        ]

    def with_value(self, name: str, period: str, value: Any) -> str:
        """The setting as YAML, with a new value for one period."""
        if period == OTHER_PERIODS:
            return json.dumps(value)
        values = {each: own[name] for each, own in self._exceptions.items() if name in own} | {period: value}
        if getattr(self, name) != type(self).model_fields[name].default:
            values = {OTHER_PERIODS: getattr(self, name)} | values
        return json.dumps(values, ensure_ascii=False)


def parse(model: type[C], entry: Mapping[Any, Any], where: str = "") -> C:
    """A null stands for the default, and `where` starts each message."""
    maps = {name: entry[name] for name in model.by_period if isinstance(entry.get(name), Mapping)}
    entry = {**entry, **{name: values.get(OTHER_PERIODS) for name, values in maps.items()}}
    parsed, exceptions = _validated(model, entry, where), dict[str, dict[str, Any]]()
    for name, values in maps.items():
        for period, value in values.items():
            own = _validated(model, entry | {name: value}, where)
            exceptions.setdefault(str(period), {})[name] = getattr(own, name)
    parsed._exceptions = exceptions
    return parsed


def _validated(model: type[C], entry: Mapping[Any, Any], where: str) -> C:
    for key in entry:
        if key not in model.model_fields:
            raise InputError(f"{where}unknown key '{key}'; {nearest(str(key), model.model_fields)}")
    try:
        return model.model_validate({key: value for key, value in entry.items() if value is not None})
    except ValidationError as error:
        found = error.errors()[0]
    if not found["loc"]:
        raise InputError(f"{where}{found['ctx']['error']}")
    key = str(found["loc"][0])
    field, value = model.model_fields[key], entry.get(key)
    hint = field.description
    if found["type"] == "value_error":
        hint = str(found["ctx"]["error"])
    elif found["type"] == "literal_error":
        hint = nearest(str(value), get_args(field.annotation))
    raise InputError(f"{where}{key} is {'missing' if value is None else repr(value)}; {hint}")


def nearest(word: str, choices: Iterable[str]) -> str:
    """A hint that names the closest choice, and then the others."""
    ordered = sorted(choices)
    closest = difflib.get_close_matches(word, ordered, n=1, cutoff=0)[0]
    return f"did you mean '{closest}'? The choices are {listed(ordered, most=30)}"


def listed(words: Iterable[str], most: int = 10) -> str:
    quoted = [f"'{word}'" for word in words]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" if len(quoted) > most else "")


def text(value: Any) -> str:
    if isinstance(value, Mapping | list | tuple) or value == "":
        raise InputError("give one name")
    return str(value).lower() if isinstance(value, bool) else str(value)


def texts(value: Any) -> tuple[str, ...]:
    names = tuple(map(text, value if isinstance(value, list | tuple) else [value]))
    if len(set(names)) < len(names):
        raise InputError("give each name once")
    return names


def _no_flag(value: Any) -> Any:
    """Numbers may come as text, as they do from `env_var`, but true is not 1."""
    return str(value) if isinstance(value, bool) else value


def _no_percentage(value: Any) -> Any:
    if str(value).replace(".", "", 1).isdecimal() and 1 < float(value) < 100:
        raise InputError(f"give a share such as {float(value) / 100:g}")
    return _no_flag(value)


Text = Annotated[str, BeforeValidator(text)]
Texts = Annotated[tuple[str, ...], BeforeValidator(texts)]
Flag = Annotated[bool, Field(description="give true or false")]
Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_no_flag)]
Share = Annotated[float, BeforeValidator(_no_percentage)]
Whole = Annotated[int, BeforeValidator(_no_flag)]


def share(default: Any = ..., *, example: float, closed: bool = False) -> Any:
    """The field of a Share. A `closed` one may be 0 or 1."""
    ends: dict[str, Any] = {"ge": 0, "le": 1} if closed else {"gt": 0, "lt": 1}
    return Field(default, description=f"give a share such as {example:g}", **ends)


def whole(default: int | None, least: int, most: int) -> Any:
    """The field of a Whole."""
    return Field(default, ge=least, le=most, description=f"give a whole number from {least:,} to {most:,}")
