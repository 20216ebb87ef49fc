version: 2

models:
  - name: labelcert_certificates
    description: One row for each contract and period.
    columns: &columns
      - &certificate_key
        name: certificate_key
        data_type: string
        description: >-
          A stable key: the contract's id and the period, joined by a slash.
      - &contract_id
        name: contract_id
        data_type: string
        description: The contract's id.
      - &task
        name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - &period
        name: period
        data_type: string
        description: The period, or `all` where the predictions have none.
      - &kind
        name: kind
        data_type: string
        description: The kind of contract.
      - &source
        name: source
        data_type: string
        description: The machine labeller, or those of a cascade separated by commas.
      - &status
        name: status
        data_type: string
        description: >-
          `met`; `insufficient`, if more answers are needed; `infeasible`, if more are unlikely to help; `stale`, if
          the data do not match the frame; or `violated`, if this period breaks the last one's certificate.
      - &reason
        name: reason
        data_type: string
        description: What to do next.
      - &statement
        name: statement
        data_type: string
        description: Where the contract is met, the finding and its assumptions, for a paper or an audit file.
      - &threshold
        name: threshold
        data_type: double
        description: >-
          The least confidence that is kept, by the first tier of a cascade. NULL under `per_class`, and where items
          without a confidence are kept too.
      - &coverage
        name: coverage
        data_type: double
        description: The share of the frame at or above the threshold. NULL unless the kind is selective_risk.
      - &items_kept
        name: items_kept
        data_type: bigint
        description: The items at or above the threshold, answered ones included.
      - &items_in_frame
        name: items_in_frame
        data_type: bigint
        description: The items that were frozen.
      - &items_outside_frame
        name: items_outside_frame
        data_type: bigint
        description: Items of this period that arrived after the freeze, and are not certified.
      - &items_known
        name: items_known
        data_type: bigint
        description: >-
          The frame's items whose answers predate its sample. A selective-risk test leaves them out, and a rate counts
          them in full.
      - &labels_used
        name: labels_used
        data_type: bigint
        description: The items whose blind answers the result rests on.
      - &labels_needed
        name: labels_needed
        data_type: bigint
        description: >-
          A forecast of the further answers that it takes to meet the contract. 0 once it is met, and NULL if none is
          likely to do, or there is nothing to forecast from.
      - &error
        name: error
        data_type: double
        description: The contract's error target.
      - &confidence
        name: confidence
        data_type: double
        description: The contract's confidence.
      - &method
        name: method
        data_type: string
        description: The contract's method, or for a rate its design or `external`.
      - &look
        name: look
        data_type: bigint
        description: Which chance to pass this is, among those of its task, period and kind.
      - &level
        name: level
        data_type: double
        description: The chance of a false pass that this look spends. For a rate it is 1 - confidence.
      - &model_version
        name: model_version
        data_type: string
        description: The model version of the frozen labels.
      - &prompt_version
        name: prompt_version
        data_type: string
        description: The prompt version of the frozen labels.
      - name: is_latest
        data_type: boolean
        description: Whether this is the contract's latest period, which `is_certified` looks at.

  - name: labelcert_int_certificates
    description: The certificates, once every ledger backs them.
    config:
      enabled: "{{ project_name == 'labelcert' or var('labelcert_predictions', none) is not none }}"
    columns: *columns

  - name: labelcert_certificate_history
    description: Ledger. A row for each state that a certificate has been in.
    columns:
      - *certificate_key
      - *contract_id
      - *task
      - *period
      - *kind
      - *source
      - *status
      - *reason
      - *statement
      - *threshold
      - *coverage
      - *items_kept
      - *items_in_frame
      - *items_outside_frame
      - *labels_used
      - *labels_needed
      - *error
      - *confidence
      - *method
      - *look
      - *level
      - *model_version
      - *prompt_version
      - name: revision
        data_type: bigint
        description: Counts the states of this contract and period, from 1.
      - name: recorded_at
        data_type: timestamp
        description: When the state was first seen, in UTC.
      - *items_known
