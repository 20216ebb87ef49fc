"""How long the chat macros take on DuckDB, as a multiple of reading one JSON field of the same responses.

PYTHONPATH=tests python -m benchmarks.chat [ROWS]
"""

import json
import sys
import tempfile
import time

import duckdb
from harness import chat
from harness.project import Project

MODEL = """
{% set labels = ['positive', 'negative'] %}
select
    {{ labelcert.chat_label('response', labels) }} as label,
    {{ labelcert.chat_confidence('response', labels) }} as confidence
from responses
"""
ONE_FIELD = "select json_extract_string(response, '$.choices[0].message.content') as label from responses"
REPLIES = {
    "The label alone": [chat.POSITIVE],
    "A JSON object": [('{"', 0), ("label", 0), ('":"', 0), chat.POSITIVE, ('"}', 0)],
    "50 tokens of reasoning": [("<think>", 0), *[(" word", -1)] * 50, ("</think>", 0), chat.POSITIVE],
}


def seconds(connection: duckdb.DuckDBPyConnection, query: str) -> float:
    """The least of three processor times, which other work on the machine changes least."""
    times = []
    for _ in range(3):
        start = time.process_time()
        connection.execute(f"create or replace table result as {query}")
        times.append(time.process_time() - start)
    return min(times)


def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        project = Project(folder)
        project.models["predictions.sql"] = MODEL
        (compiled,) = project.dbt("compile", "--select", "predictions").result
        print("| Reply | One field | Both macros | Ratio |\n| --- | --- | --- | --- |")
        for name, tokens in REPLIES.items():
            response = json.loads(chat.reply(*tokens))
            response |= {"choices": response["choices"][:1], "usage": {"prompt_tokens": 90, "total_tokens": 99}}
            with duckdb.connect(f"{folder}/{len(tokens)}.duckdb", config={"threads": 1}) as connection:
                numbered = "replace(?, 'chatcmpl-1', 'chatcmpl-' || range) as response from range(?)"
                size = rows if len(tokens) == 1 else rows // 2 // len(tokens)
                connection.execute(f"create temp table responses as select {numbered}", [json.dumps(response), size])
                field, macros = (seconds(connection, query) for query in (ONE_FIELD, compiled.node.compiled_code))
                assert connection.execute("select count(confidence) from result").fetchone() == (size,)
            print(f"| {name}, {size:,} rows | {field:.2f} s | {macros:.2f} s | {macros / field:.1f} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
