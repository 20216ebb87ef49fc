"""label.py ARCHIVE: have a small language model label review sentences, and store its replies as chat completions."""

import json
import sys
import tarfile

import duckdb
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

MODEL = "google/flan-t5-small"
PROMPT = "Review: {}\nIs this review positive or negative?"
BATCH_SIZE = 32


def read_sentences(path):
    """Each sentence's id, its text, and the sign of the mean rating that people gave it."""
    with tarfile.open(path) as package:
        inner = package.extractfile("vaderSentiment-3.3.2/additional_resources/hutto_ICWSM_2014.tar.gz")
        with tarfile.open(fileobj=inner) as data:
            text = data.extractfile("hutto_ICWSM_2014/amazonReviewSnippets_GroundTruth.txt").read().decode()
    rows = (line.split("\t") for line in text.splitlines())
    return [(item_id, body, "positive" if float(rating) > 0 else "negative") for item_id, rating, body in rows]


def complete(texts, tokenizer, model):
    """A chat completion for each text, with its tokens listed as vLLM lists them: up to the one that ends the turn."""
    prompts = tokenizer([PROMPT.format(text) for text in texts], return_tensors="pt", padding=True)
    output = model.generate(**prompts, max_new_tokens=4, output_logits=True, return_dict_in_generate=True)
    replies = output.sequences[:, 1:]
    logprobs = torch.stack(output.logits, dim=1).log_softmax(-1).gather(-1, replies[..., None])[..., 0]
    for ids, terms in zip(replies.tolist(), logprobs.tolist(), strict=True):
        has_ended = tokenizer.eos_token_id in ids
        length = ids.index(tokenizer.eos_token_id) + 1 if has_ended else len(ids)
        tokens = [{"token": tokenizer.decode(ids[index]), "logprob": terms[index]} for index in range(length)]
        choice = {
            "index": 0,
            "message": {"role": "assistant", "content": tokenizer.decode(ids, skip_special_tokens=True)},
            "logprobs": {"content": tokens},
            "finish_reason": "stop" if has_ended else "length",
        }
        yield json.dumps({"object": "chat.completion", "model": MODEL, "choices": [choice]})


def main(archive):
    sentences = sorted(read_sentences(archive), key=lambda row: len(row[1]))  # so that batches need little padding
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModelForSeq2SeqLM.from_pretrained(MODEL)
    ids, texts, labels = map(list, zip(*sentences, strict=True))
    responses = []
    for start in range(0, len(texts), BATCH_SIZE):
        responses += complete(texts[start : start + BATCH_SIZE], tokenizer, model)
    with duckdb.connect("reviews.duckdb") as warehouse:
        warehouse.execute(
            "create or replace table responses as select unnest(?) as item_id, cast(unnest(?) as json) as response",
            [ids, responses],
        )
        warehouse.execute(
            "create or replace table ratings as select unnest(?) as item_id, unnest(?) as label", [ids, labels]
        )
    print(f"{MODEL} labelled {len(responses):,} sentences.")


if __name__ == "__main__":
    main(sys.argv[1])
