"""Synthetic chat completions, and a model that reads them with the public macros."""

import json
import math
import re

import pytest

LABELS = ["Positive", "very negative", "it's {{ odd }}"]
MODEL = """
{{ config(materialized='table') }}
{%% set labels = %s %%}
select
    item_id,
    {{ labelcert.chat_label('response') }} as label,
    {{ labelcert.chat_confidence('response') }} as confidence,
    {{ labelcert.chat_label('items.response', labels) }} as listed_label,
    {{ labelcert.chat_confidence('items.response', labels) }} as listed_confidence
from {{ source('raw', 'items') }} as items
""" % json.dumps(LABELS)  # noqa: UP031


def reply(*tokens, refusal=None, **choice):
    """A completion from pairs of a token and its log probability. Special tokens are listed but not in the text."""
    content = "".join(token for token, _ in tokens if not token.startswith("<|")) or None
    rival = {"token": "other", "logprob": -7.0, "bytes": None}
    listed = [
        {"token": token, "logprob": logprob, "bytes": list(token.encode()), "top_logprobs": [rival]}
        for token, logprob in tokens
    ]
    first = {
        "index": 0,
        "message": {"role": "assistant", "content": content, "refusal": refusal},
        "logprobs": {"content": listed, "refusal": None},
        "finish_reason": "stop",
    } | choice
    second = {"index": 1, "message": {"content": "second"}, "logprobs": {"content": [rival]}, "finish_reason": "stop"}
    return json.dumps({"id": "chatcmpl-1", "object": "chat.completion", "choices": [first, second]})


def said(text, *tokens, **message):
    """A completion whose text is not all of its tokens."""
    return reply(*tokens, message={"content": text} | message)


def in_batch(response):
    return json.dumps({"custom_id": "1", "response": {"status_code": 200, "body": json.loads(response)}, "error": None})


def of_responses_api(*tokens, kind="output_text", **keys):
    listed = [{"token": token, "logprob": logprob, "top_logprobs": []} for token, logprob in tokens]
    content = {"type": kind, "text": "".join(token for token, _ in tokens), "logprobs": listed}
    thought = {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "hm"}]}
    output = [thought, {"type": "message", "content": [content]}]
    return json.dumps({"status": "completed", "incomplete_details": None, "output": output} | keys)


def of_gemini(*tokens, ending="STOP", thought=None, parts=None):
    chosen = [{"token": token, "logProbability": logprob} for token, logprob in tokens]
    text = "".join(token for token, _ in tokens)
    parts = parts or [{"text": "hm", "thought": True}, {"text": text, "thought": thought}]
    candidate = {"content": {"parts": parts}, "finishReason": ending, "logprobsResult": {"chosenCandidates": chosen}}
    return json.dumps({"candidates": [candidate]})


def in_snake_case(response):
    return re.sub(r"(?<=[a-z])[A-Z]", lambda letter: f"_{letter[0].lower()}", response)


POSITIVE = ("positive", -0.25)
THOUGHT = (("<think>", 0), ('say {"label":\n"no"}', -3), ("</think>", -1))
NOTHING = (None, None, None, None)


def both(label, logprob):
    return (label, None if logprob is None else math.exp(logprob)) * 2


# Each case's response, then its label and confidence without a list of labels, and with one.
CASES = {
    "decorated": (reply(("**", 0), ("Positive", -0.25), (".**", 0)), both("**Positive.**", -0.25)),
    "four tokens": (reply(*[(part, -0.25) for part in ("po", "si", "ti", "ve")]), both("positive", -1)),
    "full stop": (reply(POSITIVE, (".", -0.25)), both("positive.", -0.5)),
    "structured": (reply(('{"', -1), ('label":"', -1), POSITIVE, ('"}', -1)), both("positive", -0.25)),
    "structured, reason first": (
        reply(('{"why": "é \\"label\\": x', -2), ('",\n"label": "very', -0.5), (" negative", -0.25), ('","z":1}', -4)),
        both("very negative", -0.75),
    ),
    "structured, empty token": (
        reply(('{"label":"', -1), ("posi", -0.25), ("", -0.5), ("tive", 0), ("", -1), ('"}', -1)),
        both("positive", -0.75),
    ),
    "structured, logprob null": (reply(('{"label":"', -1), ("positive", None), ('"}', -1)), both("positive", None)),
    "structured, fenced": (reply(('```json\n{"label": "', -1), POSITIVE, ('"}\n```', -1)), both("positive", -0.25)),
    "structured number": (reply(('{"label":', -1), (" 4", -0.5), ("}", -1)), ("4", math.exp(-0.5), None, None)),
    "structured, other tokens": (said('{"label": "positive"}', ("x", -1), ("y", -1)), both("positive", None)),
    "structured, no label": (reply(('{"verdict": "positive"}', -1)), NOTHING),
    "structured, cut": (reply(('{"label": "positive', -1), finish_reason="length"), NOTHING),
    "reasoning": (reply(*THOUGHT, ("\n\n", -1), POSITIVE, ("<|end|>", -0.5)), both("positive", -0.75)),
    "reasoning beside": (said("positive", *THOUGHT, POSITIVE, reasoning_content="hm"), both("positive", -0.25)),
    "reasoning in a channel": (
        said("positive", ("<|message|>", 0), ("hm", -3), ("<|channel|>final<|message|>", -1), POSITIVE),
        both("positive", -0.25),
    ),
    **{
        f"reasoning up to {tag}": (reply(("hm", -3), (tag, -1), POSITIVE), both("positive", -0.25))
        for tag in ("</thinking>", "</seed:think>", "[/THINK]", "<channel|>")
    },
    "reasoning, then structured": (reply(*THOUGHT, ('{"label":"', -1), POSITIVE, ('"}', -1)), both("positive", -0.25)),
    "reasoning alone": (reply(*THOUGHT), NOTHING),
    "batch": (in_batch(reply(POSITIVE)), both("positive", -0.25)),
    "batch error": ('{"custom_id": "1", "response": null, "error": {"code": "batch_expired"}}', NOTHING),
    "responses": (of_responses_api(POSITIVE), both("positive", -0.25)),
    "responses in a batch": (in_batch(of_responses_api(POSITIVE)), both("positive", -0.25)),
    "responses cut": (
        of_responses_api(POSITIVE, status="incomplete", incomplete_details={"reason": "max_output_tokens"}),
        (None, None, "positive", math.exp(-0.25)),
    ),
    "responses failed": (of_responses_api(POSITIVE, status="failed"), NOTHING),
    "responses reasoning alone": (of_responses_api(POSITIVE, kind="reasoning_text"), NOTHING),
    "gemini": (of_gemini(('{"label":"', -1), POSITIVE, ('"}', -1)), both("positive", -0.25)),
    "gemini in a batch": (f'{{"key": "1", "response": {of_gemini(POSITIVE)}}}', both("positive", -0.25)),
    "gemini in parts": (
        of_gemini(("very", -0.5), (" negative", -0.25), parts=[{"text": "very"}, {"text": " negative"}]),
        both("very negative", -0.75),
    ),
    "gemini, signature last": (
        of_gemini(POSITIVE, parts=[{"text": "positive"}, {"text": "", "thoughtSignature": "c2ln"}]),
        both("positive", -0.25),
    ),
    "gemini blocked": (of_gemini(POSITIVE, ending="SAFETY"), NOTHING),
    "gemini thought alone": (of_gemini(POSITIVE, thought=True), NOTHING),
    "ai.generate": (
        f'{{"result": "positive", "full_response": {in_snake_case(of_gemini(POSITIVE))}, "status": ""}}',
        both("positive", -0.25),
    ),
    "ai_complete": ('{"choices": [{"messages": " positive"}], "model": "m"}', both("positive", None)),
    "ai_complete structured": (
        '{"structured_output": [{"raw_message": {"label": "positive"}}]}',
        both("positive", None),
    ),
    "one token": (reply(POSITIVE), both("positive", -0.25)),
    "several tokens": (reply(("very", -0.5), (" neg", -0.125), ("ative", 0)), both("very negative", -0.625)),
    "whitespace": (reply(("\n\t", -0.5), POSITIVE, (" \r\n", -0.25)), both("positive", -1)),
    "end of turn": (reply(POSITIVE, ("<|im_end|>", -0.5)), both("positive", -0.75)),
    "nearly sure": (reply(("POSITIVE", -1.9361265e-07)), both("POSITIVE", -1.9361265e-07)),
    "very unlikely": (reply(("posi", -0.1), ("tive", -9999.0)), both("positive", -9999)),
    "indented": (json.dumps(json.loads(reply(POSITIVE)), indent=2), both("positive", -0.25)),
    "quote and jinja": (reply(("it's {{ odd }}", -1)), both("it's {{ odd }}", -1)),
    "not listed": (reply(('é😀 "\\]', -1)), ('é😀 "\\]', math.exp(-1), None, None)),
    "no finish reason": (reply(POSITIVE, finish_reason=None), both("positive", -0.25)),
    "logprobs null": (reply(POSITIVE, logprobs=None), both("positive", None)),
    "logprobs empty": (reply(POSITIVE, logprobs={"content": []}), both("positive", None)),
    "tokens null": (reply(POSITIVE, logprobs={"content": None}), both("positive", None)),
    "one logprob null": (reply(("posi", -0.1), ("tive", None)), both("positive", None)),
    "one logprob text": (reply(("posi", -0.1), ("tive", "low")), both("positive", None)),
    "one logprob absent": (reply(POSITIVE, logprobs={"content": [{"logprob": -1}, {}]}), both("positive", None)),
    "cut at a label": (reply(POSITIVE, finish_reason="length"), (None, None, "positive", math.exp(-0.25))),
    "cut within a label": (reply(("very", -0.1), finish_reason="length"), NOTHING),
    "refusal": (reply(refusal="I can't help with that."), NOTHING),
    "refusal with text": (reply(POSITIVE, refusal="No."), NOTHING),
    "content filter": (reply(POSITIVE, finish_reason="content_filter"), NOTHING),
    "tool call": (reply(finish_reason="tool_calls"), NOTHING),
    "blank": (reply((" \n", -0.1)), NOTHING),
    "error": ('{"error": {"message": "Rate limit reached", "code": 429}}', NOTHING),
    "no choices": ('{"choices": []}', NOTHING),
    "other shape": ('{"choices": "none"}', NOTHING),
    "json null": ("null", NOTHING),
    "null": (None, NOTHING),
    "empty": ("", NOTHING),
    "html": ("<html>502 Bad Gateway</html>", NOTHING),
    "half a response": (reply(POSITIVE)[:-40], NOTHING),
    "missing comma": (reply(POSITIVE).replace('"index": 0,', '"index": 0'), NOTHING),
}
# A column `t` must not be taken for a variable of the macros.
RESPONSES = [{"item_id": name, "response": response, "t": 1} for name, (response, _) in CASES.items()]
EXPECTED = {
    name: tuple(pytest.approx(value, rel=1e-12, abs=0) if isinstance(value, float) else value for value in values)
    for name, (_, values) in CASES.items()
}


def read(project, model):
    rows = project.warehouse.rows(f"select * from {project.warehouse.schema}.{model}")
    return {name: tuple(values) for name, *values in (row.values() for row in rows)}
