version: 2

macros:
  - name: chat_label
    description: >
      The label in a response of OpenAI's Chat Completions, Responses or Batch API, of Gemini, or of AI.GENERATE or
      AI_COMPLETE, after any reasoning. It is NULL, an abstention, for a refusal, a filtered, cut or empty reply, a tool
      call, and a response that is NULL or not JSON.
    arguments:
      - &response
        name: response
        type: string
        description: A SQL expression for the whole response, as JSON or JSON text.
      - &labels
        name: labels
        type: optional[list[any]]
        description: >
          The labels that the model may give, in any case. Any other reply is an abstention, and a reply that the token
          limit cut counts if it is one of them.
      - &field
        name: field
        type: optional[string]
        description: The key that holds the label where the reply is a JSON object. The default is `label`.

  - name: chat_confidence
    description: >
      The probability of the label's own tokens: the exponential of the sum of their log probabilities. It is NULL
      where `chat_label` is, and where a log probability is missing.
    arguments:
      - *response
      - *labels
      - *field

  - name: score_label
    description: The label that a classifier's score gives, or NULL if the score is no probability.
    arguments:
      - &score
        name: score
        type: string
        description: A SQL expression for the probability of the second label.
      - name: labels
        type: list[any]
        description: The label below the cut-off, and the one from there up.
      - &cutoff
        name: cutoff
        type: optional[float]
        description: The least score that gives the second label. The default is 0.5.

  - name: score_confidence
    description: The probability of the label that `score_label` gives, which is the score or 1 minus the score.
    arguments:
      - *score
      - *cutoff

  - name: majority_vote
    description: >
      A query with each item's commonest `label` among several runs or sources, and as `confidence` the share of its
      rows that gave it.
    arguments:
      - name: predictions
        type: relation
        description: A table with `item_id` and `label`, and one row for each vote.
      - name: source
        type: optional[string]
        description: The name for the column `source`. The default is `vote`.
      - name: by
        type: optional[list[string]]
        description: Further columns that tell items apart and are kept, such as `task` and `period`.

  - name: test_is_certified
    description: >
      The generic test `labelcert.is_certified`. It fails unless the contract's status is `met` and the tested model
      has rows, so that `dbt build` skips what lies downstream. The model must read a labelcert table.
    arguments:
      - &model
        name: model
        type: relation
        description: The tested model, which dbt fills in.
      - &contract
        name: contract
        type: string
        description: The contract's id.
      - name: min_coverage
        type: optional[float]
        description: The least share of the items that the certificate must cover.
      - &period
        name: period
        type: optional[string]
        description: The period to check. The default is the latest.
      - &max_age
        name: max_age
        type: optional[int]
        description: How many periods back to look while the later ones wait for answers. The default is 0.

  - name: test_rate_within
    description: >
      The generic test `labelcert.rate_within`. It fails if a rate's whole interval lies outside a range, or if there
      is no rate. The model must read `labelcert_prevalence`.
    arguments:
      - *model
      - *contract
      - name: label
        type: string
        description: The label as `labelcert_prevalence` spells it, in any case.
      - name: min
        type: optional[float]
        description: The least rate that is acceptable.
      - name: max
        type: optional[float]
        description: The greatest rate that is acceptable.
      - name: segment
        type: optional[string]
        description: The segment. The default is `all`.
      - *period
      - *max_age
