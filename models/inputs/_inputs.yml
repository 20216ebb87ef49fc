version: 2

models:
  - name: labelcert_ledger_seals
    description: Ledger. How many rows each other ledger held after each write, so that a lost one is noticed.
    columns:
      - name: ledger
        data_type: string
        description: The ledger's model name.
      - name: seal_number
        data_type: bigint
        description: Counts the ledger's seals. The highest is in force.
      - name: row_count
        data_type: bigint
        description: The ledger's rows when it was sealed.
      - name: format_version
        data_type: bigint
        description: The format of the ledger.
      - name: target
        data_type: string
        description: The name and schema of the dbt target that wrote the seal.

  - name: labelcert_imported_answers
    description: >-
      Ledger. The answers that `labelcert import` and `labelcert label` saved. They count beside
      `labelcert_human_labels`.
    columns:
      - name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - name: item_id
        data_type: string
        description: The item's id, as text.
      - name: annotator_id
        data_type: string
        description: Who answered.
      - name: label
        data_type: string
        description: The answer, or NULL for a skip.
      - name: is_blind
        data_type: boolean
        description: Whether the annotator saw nothing of the machine's answer.
      - name: labeled_at
        data_type: string
        description: When the answer was given or imported, in UTC, as `YYYY-MM-DD HH:MM:SS`.
      - name: origin
        data_type: string
        description: The file or page that the answer came from.

  - name: labelcert_stg_predictions
    description: The predictions, typed, with the optional columns filled in.
    config:
      materialized: >-
        {{ 'view' if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - name: period
        data_type: string
        description: The period, or `all` where the predictions have none.
      - name: source
        data_type: string
        description: The machine labeller.
      - name: model_version
        data_type: string
        description: The source's model version, or empty text.
      - name: prompt_version
        data_type: string
        description: The source's prompt version, or empty text.
      - name: item_id
        data_type: string
        description: The item's id, as text.
      - name: label
        data_type: string
        description: The label as it was spelled, or empty text for an abstention or a skip.
      - name: confidence
        data_type: double
        description: The machine's confidence, or NULL.

  - name: labelcert_int_slices
    description: The predictions, tallied by version and label.
    config:
      materialized: >-
        {{ 'table' if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - name: period
        data_type: string
        description: The period, or `all` where the predictions have none.
      - name: source
        data_type: string
        description: The machine labeller.
      - name: model_version
        data_type: string
        description: The source's model version, or empty text.
      - name: prompt_version
        data_type: string
        description: The source's prompt version, or empty text.
      - name: label
        data_type: string
        description: The label as it was spelled, or empty text for an abstention or a skip.
      - name: row_count
        data_type: bigint
        description: The number of rows.
      - name: id_count
        data_type: bigint
        description: The rows that have an item_id.
      - name: example_item
        data_type: string
        description: One of the items, for messages.
      - name: fingerprint
        data_type: bigint
        description: A sum of the engine's own hashes, which changes when a prediction does.
      - name: last_item
        data_type: string
        description: The greatest id. It equals example_item where all the rows are of one item.

  - name: labelcert_stg_answers
    description: The human labels and the imported answers as they stand today, typed, each once.
    config:
      materialized: >-
        {{ 'table' if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - name: item_id
        data_type: string
        description: The item's id, as text.
      - name: annotator_id
        data_type: string
        description: Who answered.
      - name: label
        data_type: string
        description: The label as it was spelled, or empty text for an abstention or a skip.
      - name: is_blind
        data_type: boolean
        description: Whether the annotator saw nothing of the machine's answer.
      - name: labeled_at
        data_type: timestamp
        description: When the answer was given, if stated.
      - name: annotator_group
        data_type: string
        description: The annotator's group, if the answers name one.
      - name: inclusion_probability
        data_type: double
        description: The stated chance that an external sample drew the item.

  - name: labelcert_stg_probabilities
    description: The sources' probabilities, typed, each once.
    config:
      materialized: >-
        {{ 'view' if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - name: source
        data_type: string
        description: The machine labeller.
      - name: item_id
        data_type: string
        description: The item's id, as text.
      - name: label
        data_type: string
        description: The label as it was spelled, or empty text for an abstention or a skip.
      - name: probability
        data_type: double
        description: The source's probability for the label.

  - name: labelcert_int_problems
    description: The rules that the inputs break. Any row stops the build.
    config:
      materialized: >-
        {{ 'table' if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: message
        data_type: string
        description: What is wrong, where, and what to do.

  - name: labelcert_int_answer_tallies
    description: The answers, tallied by annotator and label.
    config:
      materialized: >-
        {{ 'table' if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - name: annotator_id
        data_type: string
        description: Who answered.
      - name: label
        data_type: string
        description: The label as it was spelled, or empty text for an abstention or a skip.
      - name: is_blind
        data_type: boolean
        description: Whether the annotator saw nothing of the machine's answer.
      - name: row_count
        data_type: bigint
        description: The number of rows.
      - name: example_item
        data_type: string
        description: One of the items, for messages.
      - name: least_probability
        data_type: double
        description: The least stated inclusion probability.
      - name: greatest_probability
        data_type: double
        description: The greatest stated inclusion probability.
      - name: item_without_probability
        data_type: string
        description: An item whose answer states none.

  - name: labelcert_int_accepted_labels
    description: The labels of imported answers, of frozen answers and of the probabilities.
    config:
      materialized: >-
        {{ 'table' if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - name: label
        data_type: string
        description: The label as it was spelled.

  - name: labelcert_int_left_out_periods
    description: The periods in which left-out annotators have answered.
    config:
      materialized: >-
        {{ 'table' if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - name: period
        data_type: string
        description: The period, or `all` where the predictions have none.
      - name: annotator_id
        data_type: string
        description: Who answered.
