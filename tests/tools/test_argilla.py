import json
import os
import subprocess
import uuid
from pathlib import Path

from cli.support import AWKWARD, DESCRIBED, TEXTS, forget_answers, run, saved


def test_argillas_client_reads_the_export_and_writes_what_is_imported(built, programs_of, tmp_path):
    run(built, "export", tmp_path, "--format", "argilla", *DESCRIBED)
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    script = Path(__file__).with_name("with_argilla.py")
    subprocess.run([programs_of("argilla") / "python", script], cwd=tmp_path, env=offline, check=True)
    assert json.loads((tmp_path / "texts.json").read_text()) == TEXTS

    person = str(uuid.UUID(int=1))
    for name in ("nested.json", "flat.json"):
        run(built, "import", tmp_path / name)
        assert saved(built) == {
            ("7", person, AWKWARD, True),
            ("007", person, "Negative", False),
            ("i1", person, None, True),
        }
        forget_answers(built)
    assert "flatten=True" in run(built, "import", tmp_path / "nested_with_drafts.json", code=1)
