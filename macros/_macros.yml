version: 2

macros:
  - name: chat_label
    description: >
      The label in an OpenAI-compatible chat completion: the text of its first choice, without surrounding whitespace.
      It is NULL, an abstention, for a refusal, a filtered, cut or empty reply, a tool call, and a response that is
      NULL or not JSON.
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

  - name: chat_confidence
    description: >
      The probability of the reply in an OpenAI-compatible chat completion: the exponential of the sum of its tokens'
      log probabilities. It is NULL where `chat_label` is, and where a log probability is missing.
    arguments:
      - *response
      - *labels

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
