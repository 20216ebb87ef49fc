"""A bundle as a zip file: fixed names, and a manifest with a digest of each."""

import hashlib
import json
import shutil
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from labelcert import checks
from labelcert.cli.bundle import evidence
from labelcert.errors import InputError
from labelcert.whole_file import replacing

FORMAT = 1
PAGE, DATA, MANIFEST = "certificate.html", "certificate.json", "manifest.json"

MAX_BYTES = 32 * 2**30
MAX_TEXT_BYTES = 256 * 2**20
MAX_PACKING = 20
"""The evidence is compressed already, so zip shrinks a real file of it by far less than this."""

_DIGESTED = (DATA, *sorted(evidence.FILES.values()))
_LISTED = (PAGE, *_DIGESTED)
_SLACK_BYTES = 2**20


class BadBundle(InputError):
    """The bundle does not hold. The message is a sentence on why."""


def digest(folder: Path) -> str:
    """It stands for the results and all their evidence. The page shows it, which ties any copy to its bundle."""
    return _of_all(_digests(folder, _DIGESTED))


def pack(folder: Path, output: Path) -> None:
    manifest = {"format": FORMAT, "sha256": _digests(folder, _LISTED)}
    with replacing(output) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(MANIFEST, json.dumps(manifest, indent=2))
        for name in _LISTED:
            archive.write(folder / name, name, zipfile.ZIP_DEFLATED if name in (PAGE, DATA) else None)


def unpack(bundle: Path, folder: Path) -> str:
    """Write the bundle's files, under the format's own names only, and return its `digest`."""
    try:
        with zipfile.ZipFile(bundle) as archive:
            _check_sizes(archive.infolist())
            listed = _manifest(archive)
            for name in _LISTED:
                (folder / name).parent.mkdir(exist_ok=True)
                with archive.open(name) as packed, (folder / name).open("wb") as file:
                    shutil.copyfileobj(packed, file)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise BadBundle(f"It is damaged, or is no bundle ({error}). Ask for the file again.") from None
    found = _digests(folder, _LISTED)
    if changed := [name for name in _LISTED if found[name] != listed.get(name)]:
        raise BadBundle(f"{checks.listed(changed)} changed after the bundle was written.")
    return _of_all(found)


def _check_sizes(members: list[zipfile.ZipInfo]) -> None:
    """zipfile reads no more of a member than its stated size."""
    if sum(member.file_size for member in members) > MAX_BYTES:
        raise BadBundle(f"It unpacks to more than {MAX_BYTES // 2**30} GB, which is the limit.")
    for member in members:
        is_evidence = member.filename in evidence.FILES.values()
        if member.file_size > (MAX_PACKING * member.compress_size + _SLACK_BYTES if is_evidence else MAX_TEXT_BYTES):
            raise BadBundle(f"{member.filename!r} unpacks to {member.file_size:,} bytes, more than a real one could.")


def _manifest(archive: zipfile.ZipFile) -> Mapping[str, str]:
    try:
        manifest = json.loads(archive.read(MANIFEST))
        is_newer = manifest["format"] > FORMAT
        listed = {} if is_newer else dict(manifest["sha256"])
    except (KeyError, TypeError, ValueError):
        raise BadBundle(
            f"It has no readable {MANIFEST}. Ask for the file as `labelcert certificate` wrote it."
        ) from None
    if is_newer:
        raise InputError(f"the bundle is in format {manifest['format']}, a later one than {FORMAT}; upgrade labelcert")
    present = Counter(name for name in archive.namelist() if not name.endswith("/"))
    expected = Counter([MANIFEST, *_LISTED])
    if present != expected:
        change = "been given" if present - expected else "lost"
        raise BadBundle(f"It has {change} {checks.listed(list(present - expected or expected - present), most=3)}.")
    return listed


def _digests(folder: Path, names: Iterable[str]) -> dict[str, str]:
    found = {}
    for name in names:
        state = hashlib.sha256()
        with (folder / name).open("rb") as file:
            while block := file.read(2**20):
                state.update(block)
        found[name] = state.hexdigest()
    return found


def _of_all(digests: Mapping[str, str]) -> str:
    lines = "".join(f"{digests[name]}  {name}\n" for name in _DIGESTED)
    return hashlib.sha256(lines.encode()).hexdigest()
