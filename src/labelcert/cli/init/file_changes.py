"""The files that `labelcert init` is to write."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

from labelcert import checks
from labelcert.cli.init.yaml_text import with_entries
from labelcert.cli.report import Row
from labelcert.errors import InputError


@dataclass
class FileChanges:
    folder: Path
    created: dict[str, str | bytes | Path] = field(default_factory=dict)
    """New files, from text, from bytes, or from a file to move."""
    edited: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    data: Row = field(default_factory=dict)

    def text(self, name: str) -> str:
        path = self.folder / name
        return path.read_bytes().decode("utf-8") if path.exists() else str(self.created.get(name, ""))

    def add_entries(self, name: str, key: str, entries: Row | list[Row]) -> None:
        text = with_entries(name, self.text(name), key, entries)
        if (self.folder / name).exists():
            self.edited[name] = text
        else:
            self.created[name] = text

    def apply(self) -> None:
        if taken := [name for name in self.created if (self.folder / name).exists()]:
            raise InputError(
                f"{self.folder} already has {checks.listed(taken, most=3)}, and nothing is overwritten; move it, or "
                "choose another folder with --project-dir"
            )
        for name, content in (self.created | self.edited).items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.move(content, path)
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
