"""Have a small language model label review sentences, and store its replies as chat completions."""

import argparse
import json
import tarfile

import duckdb
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

PROMPTS = {
    "v1": "Review: {}\nIs this review positive or negative?",
    "v2": "A customer wrote: {}\nIs the customer's opinion of the product positive or negative?",
    "v3": "{}\nDoes this sentence praise the product? Answer positive if so, and negative if not.",
}
BATCH_SIZE = 32


def read_sentences(path):
    """Each sentence's id, its text, and the sign of the mean rating that people gave it."""
    with tarfile.open(path) as package:
        inner = package.extractfile("vaderSentiment-3.3.2/additional_resources/hutto_ICWSM_2014.tar.gz")
        with tarfile.open(fileobj=inner) as data:
            text = data.extractfile("hutto_ICWSM_2014/amazonReviewSnippets_GroundTruth.txt").read().decode()
    rows = (line.split("\t") for line in text.splitlines())
    return [(item_id, body, "positive" if float(rating) > 0 else "negative") for item_id, rating, body in rows]


def complete(prompts, tokenizer, model):
    """A chat completion for each text, with its tokens listed as vLLM lists them: up to the one that ends the turn."""
    inputs = tokenizer(prompts, return_tensors="pt", padding=True)
    output = model.generate(**inputs, max_new_tokens=4, output_logits=True, return_dict_in_generate=True)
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
        yield json.dumps({"object": "chat.completion", "model": model.name_or_path, "choices": [choice]})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", help="the source archive of vaderSentiment 3.3.2")
    parser.add_argument("--model", default="google/flan-t5-small")
    parser.add_argument("--prompt", choices=PROMPTS, default="v1")
    parser.add_argument("--answered", action="store_true", help="label only the sentences that people have answered")
    options = parser.parse_args()

    with duckdb.connect("reviews.duckdb") as warehouse:
        warehouse.execute(
            "create or replace table ratings as select unnest(?) as item_id, unnest(?) as body, unnest(?) as label",
            list(map(list, zip(*read_sentences(options.archive), strict=True))),
        )
        warehouse.execute("create table if not exists responses (item_id text, prompt_version text, response json)")
        wanted = "where item_id in (select item_id from answers)" if options.answered else ""
        # By length, so that batches need little padding.
        sentences = warehouse.execute(f"select item_id, body from ratings {wanted} order by length(body), 1").fetchall()

    tokenizer = AutoTokenizer.from_pretrained(options.model)
    model = AutoModelForSeq2SeqLM.from_pretrained(options.model)
    prompts, responses = [PROMPTS[options.prompt].format(body) for _, body in sentences], []
    for start in range(0, len(prompts), BATCH_SIZE):
        responses += complete(prompts[start : start + BATCH_SIZE], tokenizer, model)

    with duckdb.connect("reviews.duckdb") as warehouse:
        warehouse.execute(
            "delete from responses where (response ->> 'model') = ? and prompt_version = ?",
            [options.model, options.prompt],
        )
        warehouse.execute(
            "insert into responses select unnest(?), ?, unnest(?)",
            [[item_id for item_id, _ in sentences], options.prompt, responses],
        )
    print(f"{options.model} labelled {len(responses):,} sentences.")


if __name__ == "__main__":
    main()
