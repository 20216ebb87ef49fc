"""`labelcert init`. It works out every change first, so that a refusal leaves the folder as it was."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from labelcert import checks
from labelcert.cli.init import from_file, package
from labelcert.cli.init.columns import Shown
from labelcert.cli.init.options import InitOptions, InputTables, project_vars
from labelcert.cli.init.yaml_text import loaded, with_entries
from labelcert.cli.report import Report, Row
from labelcert.errors import InputError

_PROJECT_FILE = "dbt_project.yml"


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


def initialise(flags: Mapping[str, str], options: InitOptions) -> Report:
    changes = FileChanges(Path(flags.get("--project-dir") or os.environ.get("DBT_PROJECT_DIR") or ".").resolve())
    flags = {**flags, "--project-dir": str(changes.folder)}
    is_new = not (changes.folder / _PROJECT_FILE).exists()
    with tempfile.TemporaryDirectory() as scratch:
        if is_new:
            _make_project(changes, options, Path(scratch))
        else:
            _join_project(changes, options, flags)
        _add_package(changes, options)
        changes.apply()
    _install_packages(flags)
    created = sorted({package.COPY if name.startswith(package.COPY) else name for name in changes.created})
    done = [
        f"{verb} {', '.join(names)}." for verb, names in (("Created", created), ("Added to", changes.edited)) if names
    ]
    where = "" if changes.folder == Path.cwd().resolve() else f"in {changes.folder}, "
    lines = [*done, *changes.notes, f"Next: {where}run `dbt build`, then `labelcert status`."]
    data = {"project_dir": str(changes.folder), "created": created, "edited": list(changes.edited)}
    return Report("\n".join(lines), data | changes.data | {"notes": changes.notes})


def _make_project(changes: FileChanges, options: InitOptions, scratch: Path) -> None:
    if options.predictions is None or not Path(options.predictions).suffix:
        raise InputError(
            f"{changes.folder} has no {_PROJECT_FILE}; give a file to make a project from, as in "
            "`labelcert init predictions.csv`, or name your project with --project-dir"
        )
    inputs = from_file.file_inputs(options, Path(options.predictions), scratch)
    changes.created |= {_PROJECT_FILE: from_file.PROJECT, "profiles.yml": from_file.PROFILES}
    changes.created |= {f"data/{path.name}": path for path in scratch.iterdir()}
    if not (changes.folder / ".gitignore").exists():
        changes.created[".gitignore"] = from_file.IGNORED
    _add_vars(changes, options, inputs)


def _join_project(changes: FileChanges, options: InitOptions, flags: Mapping[str, str]) -> None:
    from labelcert.cli.init.from_project import project_inputs
    from labelcert.cli.warehouse import Warehouse

    is_set_up = "labelcert_predictions" in _held_vars(changes)
    if is_set_up and options.predictions:
        raise InputError(
            f"{changes.folder} already certifies predictions, and nothing is overwritten; change its vars in "
            f"{_PROJECT_FILE}, or make another project with --project-dir"
        )
    if is_set_up:
        changes.notes.append(f"{_PROJECT_FILE} already has labelcert's vars, which were left as they are.")
    elif options.predictions and Path(options.predictions).is_file():
        raise InputError(
            f"{changes.folder} is a dbt project already; load the file as a seed and give the seed's name, or make a "
            "project of its own with --project-dir NEW_FOLDER"
        )
    else:
        if _has_packages(changes) and not any(changes.folder.glob("dbt_packages/*")):
            _install_packages(flags)
        _add_vars(changes, options, project_inputs(options, Warehouse(flags)))


def _held_vars(changes: FileChanges) -> Row:
    """The project's vars as the package sees them."""
    variables: Row = loaded(_PROJECT_FILE, changes.text(_PROJECT_FILE)).get("vars") or {}
    return variables | (variables.get("labelcert") or {})


def _add_vars(changes: FileChanges, options: InitOptions, inputs: InputTables) -> None:
    held = _held_vars(changes)
    variables, notes = project_vars(options, replace(inputs, labels={}) if "labelcert_tasks" in held else inputs)
    changes.add_entries(_PROJECT_FILE, "vars", {name: value for name, value in variables.items() if name not in held})
    changes.created |= inputs.files
    shown, contracts = inputs.shown, [contract["id"] for contract in (variables | held)["labelcert_contracts"]]
    if kept := [name for name in variables if name in held]:
        notes.append(f"{_PROJECT_FILE} already sets {', '.join(kept)}. Its values stand, whatever the options say.")
    if "labelcert_queue_columns" in held:
        shown = Shown(list(checks.texts(held["labelcert_queue_columns"] or [])), {})
    changes.notes += [*inputs.notes, f"The contracts, in {_PROJECT_FILE}, are {checks.listed(contracts)}.", *notes]
    changes.notes.append(f"Annotators will see: {', '.join(['item_id', *shown.columns])}.")
    changes.notes += [f"  Not shown: {column} ({reason})." for column, reason in shown.left_out.items()]
    if shown.left_out or not shown.columns:
        changes.notes.append(
            "  To show a column that tells nothing of the machine's answer, list it in labelcert_queue_columns."
        )
    changes.data = {"contracts": contracts, "shown": shown.columns, "not_shown": shown.left_out}


def _packages_file(changes: FileChanges) -> tuple[str, list[Row]]:
    """dbt takes packages from either of two files, but not from both."""
    names = ("dependencies.yml", "packages.yml")
    documents = {name: loaded(name, changes.text(name)) for name in names}
    name = names[0] if "packages" in documents[names[0]] else names[1]
    return name, documents[name].get("packages") or []


def _has_packages(changes: FileChanges) -> bool:
    return bool(_packages_file(changes)[1])


def _add_package(changes: FileChanges, options: InitOptions) -> None:
    name, entries = _packages_file(changes)
    entry = package.package_entry(changes.folder, options.package, options.revision)
    is_installed = (changes.folder / "dbt_packages" / "labelcert").exists()
    if entry not in entries and not (entries and is_installed) and not any("labelcert" in str(own) for own in entries):
        changes.add_entries(name, "packages", [entry])
        entries = [entry]
    if {"local": package.COPY} in entries and not (changes.folder / package.COPY).exists():
        changes.created |= package.package_files()


def _install_packages(flags: Mapping[str, str]) -> None:
    from labelcert.cli.warehouse import run_dbt

    folder = Path.cwd()
    try:
        run_dbt(flags, "deps")
    except InputError as error:
        raise InputError(
            f"`dbt deps` failed: {error.__cause__}\nCorrect that, and run `labelcert init` again."
        ) from None
    finally:
        os.chdir(folder)  # `dbt deps` moves into the project
