"""Queue columns that name images. Only the folders and sites that the user gave are read."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from labelcert import checks
from labelcert.cli import queue
from labelcert.cli.report import Row
from labelcert.errors import InputError

TYPES = {".jpg": "image/jpeg", ".jpeg": "image/jpeg"} | {
    f".{name}": f"image/{name}" for name in ("png", "gif", "webp", "avif", "bmp")
}
"""No SVG, which can hold a script."""

_IS_URL = re.compile(r"https?://", re.IGNORECASE)
_PLAIN_URL = re.compile(r"(https?://[a-z0-9.-]+(?::\d+)?)(/[\w./%~-]*)?", re.ASCII)


class Images:
    def __init__(self, columns: Sequence[str], places: Sequence[str], shown: Sequence[str], project: Path) -> None:
        """`shown` is the queue columns. Without `places`, files are looked for in the project's folder."""
        names = dict(zip(map(str.lower, shown), queue.field_names(shown), strict=True))
        for column in columns:
            if column.lower() not in names:
                hint = checks.nearest(column, shown) if shown else "set that var, and run `labelcert build`"
                raise InputError(f"--image names '{column}', which labelcert_queue_columns lacks; {hint}")
        if places and not columns:
            raise InputError("--images-from has no column to show; name it with --image")
        self._fields = {names[column.lower()] for column in columns}
        self._folders: list[Path] = []
        self._prefixes: list[str] = []
        self.origins: list[str] = []
        """The sites from which the browser may load images."""
        self.files: dict[str, Path] = {}
        """Each file that has been shown, under a name that tells nothing: a path such as `cat/1.jpg` may."""
        for place in places or [str(project)]:
            if url := _PLAIN_URL.fullmatch(place):
                self._prefixes.append(place.rstrip("/") + "/")
                self.origins.append(url[1])
            elif Path(place).is_dir():
                self._folders.append(Path(place).resolve())
            else:
                raise InputError(f"--images-from is '{place}'; give a folder, or a URL such as https://host/photos")

    def field(self, name: str, value: str) -> Row:
        """A queue column as the page shows it: `text`, the address of an `image`, or a `problem`."""
        if name not in self._fields or not value:
            return {"name": name, "text": value}
        if value.startswith("data:image/"):
            return {"name": name, "image": value}
        if _IS_URL.match(value):
            if value.startswith(tuple(self._prefixes)) and ".." not in re.split(r"[/\\]", unquote(value)):
                return {"name": name, "image": value}
            return {"name": name, "problem": "This image is at an address that --images-from does not name."}
        if path := self._file(value):
            key = hashlib.sha256(bytes(path)).hexdigest()
            self.files[key] = path
            return {"name": name, "image": f"image/{key}"}
        return {"name": name, "problem": "There is no such image file. Name its folder with --images-from."}

    def _file(self, value: str) -> Path | None:
        for folder in self._folders:
            try:
                path = (folder / value).resolve()
                if path.suffix.lower() in TYPES and any(map(path.is_relative_to, self._folders)) and path.is_file():
                    return path
            except (OSError, ValueError):  # text that cannot be a path
                continue
        return None
