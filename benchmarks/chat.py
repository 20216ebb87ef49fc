"""How long the chat macros take on DuckDB, as a multiple of reading one JSON field of the same responses.

PYTHONPATH=tests python -m benchmarks.chat [ROWS [KIND ...]]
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
OBJECT = [('{"', 0), ("label", 0), ('":"', 0), chat.POSITIVE, ('"}', 0)]
THOUGHT = [("<think>", 0), *[(" word", -1)] * 50, ("</think>", 0)]


def completion(*tokens: tuple[str, float]) -> str:
    response = json.loads(chat.reply(*tokens))
    usage = {"prompt_tokens": 90, "total_tokens": 99}
    return json.dumps(response | {"choices": response["choices"][:1], "usage": usage})


# The responses of each kind, which take turns, and the share of the rows that it gets.
KINDS = {
    "label": ([completion(chat.POSITIVE)], 1),
    "object": ([completion(*OBJECT)], 1),
    "reasoning": ([completion(*THOUGHT, chat.POSITIVE)], 0.1),
    "batch": ([chat.in_batch(completion(chat.POSITIVE))], 1),
    "responses": ([chat.of_responses_api(chat.POSITIVE)], 1),
    "gemini": ([chat.of_gemini(chat.POSITIVE)], 1),
    "mixed": ([chat.CASES[name][0] for name in ("structured", "reasoning", "reasoning beside", "batch", "gemini")], 1),
}


def seconds(connection: duckdb.DuckDBPyConnection, query: str) -> float:
    """The least of three processor times, which other work on the machine changes least."""
    times = []
    for _ in range(3):
        start = time.process_time()
        connection.execute(f"create or replace table result as {query}")
        times.append(time.process_time() - start)
    return min(times)


def main(rows: int, kinds: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        project = Project(folder)
        project.models["predictions.sql"] = MODEL
        (compiled,) = project.dbt("compile", "--select", "predictions").result
        print("| Kind | One field | Both macros | Ratio |\n| --- | --- | --- | --- |")
        for name in kinds:
            responses, share = KINDS[name]
            size = round(rows * share)
            with duckdb.connect(f"{folder}/{name}.duckdb", config={"threads": 1}) as connection:
                numbered = """'{"n": ' || range || ', ' || substr($1[range % len($1) + 1], 2) as response"""
                connection.execute(f"create temp table responses as select {numbered} from range({size})", [responses])
                field, macros = (seconds(connection, query) for query in (ONE_FIELD, compiled.node.compiled_code))
                assert connection.execute("select count(confidence) from result").fetchone() == (size,)
            print(f"| {name}, {size:,} rows | {field:.2f} s | {macros:.2f} s | {macros / field:.1f} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000, sys.argv[2:] or list(KINDS))
