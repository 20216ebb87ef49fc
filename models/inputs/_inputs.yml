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
        description: "{{ doc('labelcert_task') }}"
      - name: item_id
        data_type: string
        description: "{{ doc('labelcert_item_id') }}"
      - name: annotator_id
        data_type: string
        description: "{{ doc('labelcert_annotator_id') }}"
      - name: label
        data_type: string
        description: The answer, or NULL for a skip.
      - name: is_blind
        data_type: boolean
        description: "{{ doc('labelcert_is_blind') }}"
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
        {{ ('labelcert_view' if target.type in ('duckdb', 'postgres') else 'view')
        if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: period
        data_type: string
        description: "{{ doc('labelcert_period') }}"
      - name: source
        data_type: string
        description: "{{ doc('labelcert_source') }}"
      - name: model_version
        data_type: string
        description: "{{ doc('labelcert_model_version') }}"
      - name: prompt_version
        data_type: string
        description: "{{ doc('labelcert_prompt_version') }}"
      - name: item_id
        data_type: string
        description: "{{ doc('labelcert_item_id') }}"
      - name: label
        data_type: string
        description: "{{ doc('labelcert_label') }}"
      - name: confidence
        data_type: double
        description: "{{ doc('labelcert_confidence') }}"

  - name: labelcert_int_slices
    description: The predictions, tallied by version and label.
    config:
      materialized: labelcert_table
    columns:
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: period
        data_type: string
        description: "{{ doc('labelcert_period') }}"
      - name: source
        data_type: string
        description: "{{ doc('labelcert_source') }}"
      - name: model_version
        data_type: string
        description: "{{ doc('labelcert_model_version') }}"
      - name: prompt_version
        data_type: string
        description: "{{ doc('labelcert_prompt_version') }}"
      - name: label
        data_type: string
        description: "{{ doc('labelcert_label') }}"
      - name: row_count
        data_type: bigint
        description: "{{ doc('labelcert_row_count') }}"
      - name: id_count
        data_type: bigint
        description: "{{ doc('labelcert_id_count') }}"
      - name: example_item
        data_type: string
        description: "{{ doc('labelcert_example_item') }}"
      - name: last_item
        data_type: string
        description: The greatest id. It equals example_item where all the rows are of one item.
      - name: fingerprint
        data_type: bigint
        description: "{{ doc('labelcert_fingerprint') }}"

  - name: labelcert_stg_answers
    description: The human labels and the imported answers as they stand today, typed, each once.
    config:
      materialized: labelcert_table
    columns:
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: item_id
        data_type: string
        description: "{{ doc('labelcert_item_id') }}"
      - name: annotator_id
        data_type: string
        description: "{{ doc('labelcert_annotator_id') }}"
      - name: label
        data_type: string
        description: "{{ doc('labelcert_label') }}"
      - name: is_blind
        data_type: boolean
        description: "{{ doc('labelcert_is_blind') }}"
      - name: labeled_at
        data_type: timestamp
        description: "{{ doc('labelcert_labeled_at') }}"
      - name: annotator_group
        data_type: string
        description: "{{ doc('labelcert_annotator_group') }}"
      - name: inclusion_probability
        data_type: double
        description: "{{ doc('labelcert_inclusion_probability') }}"

  - name: labelcert_stg_probabilities
    description: The sources' probabilities, typed, each once.
    config:
      materialized: >-
        {{ ('labelcert_view' if target.type in ('duckdb', 'postgres') else 'view')
        if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: source
        data_type: string
        description: "{{ doc('labelcert_source') }}"
      - name: item_id
        data_type: string
        description: "{{ doc('labelcert_item_id') }}"
      - name: label
        data_type: string
        description: "{{ doc('labelcert_label') }}"
      - name: probability
        data_type: double
        description: The source's probability for the label.

  - name: labelcert_stg_gold
    description: The known labels of the gold items, typed.
    config:
      materialized: >-
        {{ 'ephemeral' if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: item_id
        data_type: string
        description: "{{ doc('labelcert_item_id') }}"
      - name: label
        data_type: string
        description: "{{ doc('labelcert_label') }}"

  - name: labelcert_int_answer_tallies
    description: The answers, tallied by annotator and label.
    config:
      materialized: labelcert_table
    columns:
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: annotator_id
        data_type: string
        description: "{{ doc('labelcert_annotator_id') }}"
      - name: label
        data_type: string
        description: "{{ doc('labelcert_label') }}"
      - name: is_blind
        data_type: boolean
        description: "{{ doc('labelcert_is_blind') }}"
      - name: row_count
        data_type: bigint
        description: "{{ doc('labelcert_row_count') }}"
      - name: id_count
        data_type: bigint
        description: "{{ doc('labelcert_id_count') }}"
      - name: example_item
        data_type: string
        description: "{{ doc('labelcert_example_item') }}"
      - name: least_probability
        data_type: double
        description: The least stated inclusion probability.
      - name: greatest_probability
        data_type: double
        description: The greatest stated inclusion probability.
      - name: item_without_probability
        data_type: string
        description: An item whose answer states none.
