"""Run in Argilla's environment: load an export with its client, answer it, and write it in both of its forms."""

import json
import uuid
from pathlib import Path
from unittest import mock

import argilla as rg
from argilla.records._io import GenericIO, JsonIO

rg.Argilla._default_client = mock.MagicMock()  # there is no server
settings = rg.Settings.from_json("settings.json")
settings.validate()
assert settings.distribution.min_submitted == 2
records = {record.id: record for record in JsonIO._records_from_json("records.json")}
assert all(set(record.fields) == {field.name for field in settings.fields} for record in records.values())
labels, person = settings.questions["label"].labels, uuid.UUID(int=1)

for item, label in (("7", labels[0]), ("007", labels[1]), ("i1", labels[-1])):
    records[item].responses.add(rg.Response("label", label, person, "submitted"))
    records[item]._model.status = "completed"  # as the server sets it
records["007"].suggestions.add(rg.Suggestion("label", labels[2]))
JsonIO.to_json(list(records.values()), "nested.json")

records["i2"].responses.add(rg.Response("label", labels[1], person, "draft"))
records["i3"].responses.add(rg.Response("label", labels[1], person, "discarded"))
JsonIO.to_json(list(records.values()), "nested_with_drafts.json")
Path("flat.json").write_text(json.dumps(GenericIO.to_list(list(records.values()), flatten=True)))
Path("texts.json").write_text(json.dumps({item: record.fields["text"] for item, record in records.items()}))
