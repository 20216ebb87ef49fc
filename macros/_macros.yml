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
      - name: model
        type: relation
        description: The tested model, which dbt fills in.
      - name: contract
        type: string
        description: The contract's id.
      - name: min_coverage
        type: optional[float]
        description: The least share of the items that the certificate must cover.
      - name: period
        type: optional[string]
        description: The period to check. The default is the latest.
