"""Synthetic chat completions, and a model that reads them with the public macros."""

import json
import math

import pytest

LABELS = ["Positive", "very negative", "it's {{ odd }}"]
MODEL = """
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


POSITIVE = ("positive", -0.25)
NOTHING = (None, None, None, None)


def both(label, logprob):
    return (label, None if logprob is None else math.exp(logprob)) * 2


# Each case's response, then its label and confidence without a list of labels, and with one.
CASES = {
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
RESPONSES = [{"item_id": name, "response": response} for name, (response, _) in CASES.items()]
EXPECTED = {
    name: tuple(pytest.approx(value, rel=1e-12, abs=0) if isinstance(value, float) else value for value in values)
    for name, (_, values) in CASES.items()
}


def read(project, model):
    rows = project.warehouse.rows(f"select * from {project.warehouse.schema}.{model}")
    return {name: tuple(values) for name, *values in (row.values() for row in rows)}
