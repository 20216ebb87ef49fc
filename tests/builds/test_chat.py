"""`chat_label` and `chat_confidence`."""

import pytest
from harness import chat

JSON_TYPES = {"duckdb": "json", "postgres": "jsonb", "spark": "string"}
NOT_JSON = ("empty", "html", "half a response", "missing comma")


@pytest.mark.spark
def test_responses_become_labels_and_confidences(project):
    project.warehouse.load("items", chat.RESPONSES)
    project.models["from_text.sql"] = chat.MODEL
    project.models["stored.sql"] = f"""
        {{{{ config(materialized='table') }}}}
        select item_id, cast(response as {JSON_TYPES[project.warehouse.name]}) as response
        from {{{{ source('raw', 'items') }}}} where item_id not in {NOT_JSON}
    """
    project.models["from_json.sql"] = chat.MODEL.replace("source('raw', 'items')", "ref('stored')")
    project.models["other_field.sql"] = """
        select item_id, {{ labelcert.chat_label('response', field='verdict') }} as label
        from {{ source('raw', 'items') }} where item_id in ('structured', 'structured, no label')
    """
    project.build("--select", "package:user")
    assert chat.read(project, "other_field") == {"structured": (None,), "structured, no label": ("positive",)}
    assert chat.read(project, "from_text") == chat.EXPECTED
    assert chat.read(project, "from_json") == {name: row for name, row in chat.EXPECTED.items() if name not in NOT_JSON}


def test_labels_must_be_a_list(project):
    project.models["wrong.sql"] = "select {{ labelcert.chat_label('response', 'spam') }}"
    assert "labels is spam; give a list" in project.refusal(parse=True)
