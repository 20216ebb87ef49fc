"""A built project with awkward ids and text, and the command run on it in this process."""

import csv
import json

from click.testing import CliRunner
from harness.project import Project

from labelcert.cli.main import main

AWKWARD = 'it\'s "a" \\ {{ x }}; -- <b>$5</b> 日本語'
LABELS = [AWKWARD, "Negative", "positive"]
TEXTS = {
    "007": '=HYPERLINK("#","x")',
    "7": "<script>document.title = 'ran'</script><img src=x onerror=\"document.title = 'ran'\">",
    "0042": '{{ env_var("HOME") }} {% raw %} ${x}',
    "Ab-1": 'two\nlines, "quoted"; it\'s \\ 日本語',
    "-5": "+1 -2 @me",
    "12345678901234567890": "@SUM(1+1)",
} | {f"i{number}": f"review {number}" for number in range(6)}
QUESTION = "Is it worth $5, {{ 1 + 1 }} or <b>more</b>?"
MEANING = "*likes* {{ it }} <b>"


def declaring(labels, **task):
    """Options that declare the task for one command."""
    return "--vars", json.dumps({"labelcert_tasks": {"default": {"labels": labels, "question": QUESTION} | task}})


DESCRIBED = declaring(dict.fromkeys(LABELS, MEANING))
RENAMED = declaring({"positive": MEANING, AWKWARD: None, "bad": "wants $5 back"}, aliases={"negative": "bad"})


def built_project(folder, warehouse="duckdb"):
    """Its queue holds every item. Each needs two people."""
    project = Project(folder, warehouse)
    predictions = [
        {"item_id": item, "source": "secret-llm", "label": LABELS[number % 3], "confidence": 0.987 - number / 100}
        for number, item in enumerate(TEXTS)
    ]
    project.load("predictions", predictions)
    project.load("items", [{"item_id": item, "text": text, "id": "own"} for item, text in TEXTS.items()])
    contract = {"id": "rates", "kind": "ppi", "annotators_per_item": 2}
    project.config = {"models": {"labelcert": {"labelcert_queue": {"+alias": "to_do"}}}}
    return project.set(contracts=[contract], queue_columns=["text", "id"], queue_size=100).build()


POLICIES = {"abuse": "Does the post attack someone?", "spam": None}


def project_of_two_tasks(folder, warehouse="duckdb", **settings):
    """Both tasks ask about the posts p2 to p7. Only `abuse` has p0 and p1, and only `spam` p8 and p9."""
    posts = {"abuse": range(8), "spam": range(2, 10)}
    predictions = [
        {"task": task, "item_id": f"p{number}", "source": "secret-llm", "label": ("no", "yes")[number % 2]}
        for task, numbers in posts.items()
        for number in numbers
    ]
    project = Project(folder, warehouse).load("predictions", predictions)
    project.load("items", [{"item_id": f"p{number}", "text": f"post {number}"} for number in range(10)])
    tasks = {task: {"question": question, "labels": ["no", "yes"]} for task, question in POLICIES.items()}
    contracts = [{"id": task, "task": task, "kind": "ppi"} for task in posts]
    defaults = {"tasks": tasks, "contracts": contracts, "queue_columns": ["text"], "queue_size": 100}
    return project.set(**defaults | settings).build()


def forget_answers(project):
    """Empty the ledger of imported answers, as if nothing had been imported, nor any page opened."""
    project.warehouse.drop("labelcert_page_claims")
    if project.table("imported_answers"):
        schema = project.warehouse.schema
        project.warehouse.execute(f"truncate table {schema}.labelcert_imported_answers")
        project.warehouse.execute(
            f"insert into {schema}.labelcert_ledger_seals select 'labelcert_imported_answers', "
            f"max(seal_number) + 1, 0, max(format_version), max(target) from {schema}.labelcert_ledger_seals"
        )


def flags_of(project):
    return {"--project-dir": str(project.folder), "--profiles-dir": str(project.folder), "--target": "test"}


def invoke(*arguments, code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    assert "LABELCERT_DEBUG" not in result.output
    return result


def run(project, *arguments, code=0):
    """What the command prints, or its data under --json."""
    result = invoke(*arguments, *(word for flag in flags_of(project).items() for word in flag), code=code)
    return json.loads(result.stdout) if "--json" in arguments and code != 1 else result.output


def verified(project, *options, code=0):
    """What `verify` says of the project's bundle. `code` is the exit code of `certificate`."""
    run(project, "certificate", "--output", project.folder / "bundle.zip", code=code)
    return " ".join(invoke("verify", project.folder / "bundle.zip", *options).output.split())


def saved(project):
    rows = project.table("imported_answers")
    found = {(row["item_id"], row["annotator_id"], row["label"], row["is_blind"]) for row in rows}
    assert len(found) == len(rows)
    return found


def write_csv(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows(rows)
    return path
