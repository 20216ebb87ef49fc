"""`labelcert init`. It works out every change first, so that a refusal leaves the folder as it was."""

import tempfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from labelcert import checks
from labelcert.cli import project
from labelcert.cli.init import beside, from_file, package
from labelcert.cli.init.columns import Shown
from labelcert.cli.init.file_changes import FileChanges
from labelcert.cli.init.options import InitOptions, InputTables, project_vars
from labelcert.cli.init.yaml_text import loaded
from labelcert.cli.project import PROJECT_FILE
from labelcert.cli.report import Report, Row
from labelcert.errors import InputError


def initialise(flags: Mapping[str, str], options: InitOptions) -> Report:
    named = project.named_folder(flags)
    changes = FileChanges(named.parent if project.is_beside(named) else named)
    flags = {**flags, "--project-dir": str(changes.folder)}
    steps = "`labelcert build`"
    with tempfile.TemporaryDirectory() as scratch:
        if not (changes.folder / PROJECT_FILE).exists():
            _make_project(changes, options, Path(scratch))
        elif _goes_beside(changes, options):
            _make_project_beside(changes, options, flags, Path(scratch))
            steps = "your own `dbt deps`, and `labelcert build`"
        else:
            _join_project(changes, options, flags)
            steps = "`dbt build` or `labelcert build`"
        changes.apply()
    package.install_packages(flags)
    created = sorted({"".join(name.partition(package.COPY)[:2]) for name in changes.created})
    done = [
        f"{verb} {', '.join(names)}." for verb, names in (("Created", created), ("Added to", changes.edited)) if names
    ]
    where = "" if changes.folder == Path.cwd().resolve() else f"in {changes.folder}, "
    lines = [*done, *changes.notes, f"Next: {where}run {steps}, then `labelcert status`."]
    data = {"project_dir": str(changes.folder), "created": created, "edited": list(changes.edited)}
    return Report("\n".join(lines), data | changes.data | {"notes": changes.notes})


def _goes_beside(changes: FileChanges, options: InitOptions) -> bool:
    """A project that has labelcert already keeps it where it is."""
    is_inside = "labelcert_predictions" in _held_vars(changes)
    is_beside = project.is_beside(changes.folder / project.BESIDE)
    if (is_inside and options.beside) or (is_beside and options.beside is False):
        raise InputError(
            f"{changes.folder} has labelcert {'inside' if is_inside else 'beside'} it already, and nothing is "
            "overwritten; to move it, see labelcert's docs/beside-your-project.md"
        )
    if is_inside or is_beside:
        return is_beside
    return beside.is_apart_from_dbt() if options.beside is None else options.beside


def _make_project_beside(changes: FileChanges, options: InitOptions, flags: Mapping[str, str], scratch: Path) -> None:
    """Of the user's project it reads only the name of the profile, since this dbt may not be able to parse it."""
    from labelcert.cli.init.from_project import project_inputs
    from labelcert.cli.warehouse import Warehouse

    small = FileChanges(changes.folder / project.BESIDE)
    for path in (package.COPY, "dbt_packages/labelcert"):
        if (changes.folder / path / "python_models").exists():
            raise InputError(f"{path} is the full package; delete it, take it out of packages.yml, and run this again")
    if project.is_beside(small.folder):
        _refuse_other_predictions(small, options)
    elif options.predictions is None or Path(options.predictions).is_file():
        raise InputError(
            "name the table in your warehouse that holds the machine's labels: `labelcert init SCHEMA.TABLE`. For a "
            "file, make a project of its own with --project-dir NEW_FOLDER"
        )
    else:
        profile = flags.get("--profile") or loaded(PROJECT_FILE, changes.text(PROJECT_FILE)).get("profile", "default")
        tables = {"predictions": options.predictions} | ({"items": options.items} if options.items else {})
        files, names = beside.project_files(profile, tables)
        FileChanges(scratch, dict(files)).apply()
        small.created |= files | beside.stamp_file()
        options = replace(options, predictions=names["predictions"], items=names.get("items"))
        flags = project.with_profiles_of(changes.folder, flags) | {"--project-dir": str(scratch)}
        with project.working_in(changes.folder):
            inputs = project_inputs(options, Warehouse(flags))
        _add_vars(small, options, inputs)
    _add_full_package(small, options)
    _add_package(changes, {"local": package.COPY}, beside.package_files)
    changes.created |= {f"{project.BESIDE}/{name}": content for name, content in small.created.items()}
    changes.edited |= {f"{project.BESIDE}/{name}": text for name, text in small.edited.items()}
    changes.notes += [note.replace(PROJECT_FILE, f"{project.BESIDE}/{PROJECT_FILE}") for note in small.notes]
    changes.notes.append("Your models can read the results, as in source('labelcert', 'labelcert_labels').")
    changes.data = small.data


def _make_project(changes: FileChanges, options: InitOptions, scratch: Path) -> None:
    if options.predictions is None or not Path(options.predictions).suffix:
        raise InputError(
            f"{changes.folder} has no {PROJECT_FILE}; give a file to make a project from, as in "
            "`labelcert init predictions.csv`, or name your project with --project-dir"
        )
    inputs = from_file.file_inputs(options, Path(options.predictions), scratch)
    changes.created |= {PROJECT_FILE: project.settings(project.NAME), "profiles.yml": from_file.PROFILES}
    changes.created |= {f"data/{path.name}": path for path in scratch.iterdir()}
    if not (changes.folder / ".gitignore").exists():
        changes.created[".gitignore"] = from_file.IGNORED
    _add_vars(changes, options, inputs)
    _add_full_package(changes, options)


def _join_project(changes: FileChanges, options: InitOptions, flags: Mapping[str, str]) -> None:
    from labelcert.cli.init.from_project import project_inputs
    from labelcert.cli.warehouse import Warehouse

    if "labelcert_predictions" in _held_vars(changes):
        _refuse_other_predictions(changes, options)
    elif options.predictions and Path(options.predictions).is_file():
        raise InputError(
            f"{changes.folder} is a dbt project already; load the file as a seed and give the seed's name, or make a "
            "project of its own with --project-dir NEW_FOLDER"
        )
    else:
        if _has_packages(changes) and not any(changes.folder.glob("dbt_packages/*")):
            package.install_packages(flags)
        _add_vars(changes, options, project_inputs(options, Warehouse(flags)))
    _add_full_package(changes, options)


def _refuse_other_predictions(changes: FileChanges, options: InitOptions) -> None:
    if options.predictions:
        raise InputError(
            f"{changes.folder} already certifies predictions, and nothing is overwritten; change its vars in "
            f"{PROJECT_FILE}, or make another project with --project-dir"
        )
    changes.notes.append(f"{PROJECT_FILE} already has labelcert's vars, which were left as they are.")


def _held_vars(changes: FileChanges) -> Row:
    """The project's vars as the package sees them."""
    variables: Row = loaded(PROJECT_FILE, changes.text(PROJECT_FILE)).get("vars") or {}
    return variables | (variables.get("labelcert") or {})


def _add_vars(changes: FileChanges, options: InitOptions, inputs: InputTables) -> None:
    held = _held_vars(changes)
    variables, notes = project_vars(options, replace(inputs, labels={}) if "labelcert_tasks" in held else inputs)
    changes.add_entries(PROJECT_FILE, "vars", {name: value for name, value in variables.items() if name not in held})
    changes.created |= inputs.files
    shown, contracts = inputs.shown, [contract["id"] for contract in (variables | held)["labelcert_contracts"]]
    if kept := [name for name in variables if name in held]:
        notes.append(f"{PROJECT_FILE} already sets {', '.join(kept)}. Its values stand, whatever the options say.")
    if "labelcert_queue_columns" in held:
        shown = Shown(list(checks.texts(held["labelcert_queue_columns"] or [])), {})
    changes.notes += [*inputs.notes, f"The contracts, in {PROJECT_FILE}, are {checks.listed(contracts)}.", *notes]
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


def _add_full_package(changes: FileChanges, options: InitOptions) -> None:
    entry = package.package_entry(changes.folder, options.package, options.revision)
    _add_package(changes, entry, package.package_files)


def _add_package(changes: FileChanges, entry: Row, files: Callable[[], Mapping[str, bytes]]) -> None:
    name, entries = _packages_file(changes)
    is_installed = (changes.folder / "dbt_packages" / "labelcert").exists()
    if entry not in entries and not (entries and is_installed) and not any("labelcert" in str(own) for own in entries):
        changes.add_entries(name, "packages", [entry])
        entries = [entry]
    if {"local": package.COPY} in entries and not (changes.folder / package.COPY).exists():
        changes.created |= files()
