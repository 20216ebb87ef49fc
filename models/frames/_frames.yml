version: 2

models:
  - name: labelcert_cache_drift
    description: >-
      How the predictions differ from a frame, for each state of the predictions that has been compared with it.
    columns:
      - name: content_key
        data_type: string
        description: A digest of the frame's items and cuts.
      - name: fingerprint
        data_type: bigint
        description: A sum of the engine's own hashes, which changes when a prediction does.
      - name: items_changed
        data_type: bigint
        description: Frozen items whose label or confidence is different now.
      - name: items_outside
        data_type: bigint
        description: Items that arrived after the freeze.
      - name: items_removed
        data_type: bigint
        description: Frozen items that have left the predictions.
      - name: changed_item
        data_type: string
        description: One of the changed items.

  - name: labelcert_int_new_answers
    description: The blind answers that this build reads for the first time.
    config:
      materialized: >-
        {{ 'table' if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - name: reading
        data_type: string
        description: The contract's `frame` value. Each value reads the answers afresh.
      - name: item_id
        data_type: string
        description: The item's id, as text.
      - name: annotator_id
        data_type: string
        description: Who answered.
      - name: label
        data_type: string
        description: The label as it was spelled, or empty text for an abstention or a skip.
      - name: label_key
        data_type: string
        description: The label in the form in which it is compared, or NULL for an abstention or a skip.
      - name: other_label_key
        data_type: string
        description: Differs from label_key if the annotator gave two labels at once, which stops the build.
      - name: labeled_at
        data_type: timestamp
        description: When the answer was given, if stated.
      - name: annotator_group
        data_type: string
        description: The annotator's group, if the answers name one.
      - name: inclusion_probability
        data_type: double
        description: The stated chance that an external sample drew the item.

  - name: labelcert_ledger_frame_items
    description: Ledger. The frozen machine labels of every frame.
    columns:
      - name: frame_id
        data_type: bigint
        description: The frame's id.
      - name: item_id
        data_type: string
        description: The item's id, as text.
      - name: label
        data_type: string
        description: The label as it was spelled, or empty text for an abstention or a skip.
      - name: confidence
        data_type: double
        description: The machine's confidence, or NULL.
      - name: random_number
        data_type: bigint
        description: >-
          The item's place in the order: the first 52 bits of md5(salt:item_id).
      - name: segment
        data_type: string
        description: The item's segment, or NULL where the contract has no `segment_by`.
      - name: weight
        data_type: double
        description: The item's weight, or NULL where the contract has none.
      - name: earlier_answers
        data_type: bigint
        description: >-
          NULL unless the item had an answer before the frame's order was drawn, and then the number of people who had
          answered it blind.

  - name: labelcert_int_quantiles
    description: The size and confidence quantiles of the frames that this build freezes.
    config:
      materialized: >-
        {{ 'table' if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: frame_id
        data_type: bigint
        description: The frame's id.
      - name: item_count
        data_type: bigint
        description: The number of items.
      - name: fingerprint
        data_type: bigint
        description: A sum of the engine's own hashes, which changes when a prediction does.
      - name: pilot_size
        data_type: bigint
        description: >-
          How many confidences were ranked: all of them, or about 30,000.
      - name: pilot_rank
        data_type: bigint
        description: The rank of this confidence, from the surest.
      - name: confidence
        data_type: double
        description: The machine's confidence, or NULL.

  - name: labelcert_ledger_answers
    description: Ledger. Blind answers and skips as they were first read.
    columns:
      - name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - name: reading
        data_type: string
        description: The contract's `frame` value. Each value reads the answers afresh.
      - name: item_id
        data_type: string
        description: The item's id, as text.
      - name: annotator_id
        data_type: string
        description: Who answered.
      - name: label
        data_type: string
        description: The label as it was spelled, or empty text for an abstention or a skip.
      - name: label_key
        data_type: string
        description: The label in the form in which it is compared, or NULL for an abstention or a skip.
      - name: labeled_at
        data_type: timestamp
        description: When the answer was given, if stated.
      - name: annotator_group
        data_type: string
        description: The annotator's group, if the answers name one.
      - name: inclusion_probability
        data_type: double
        description: The stated chance that an external sample drew the item.
      - name: load_number
        data_type: bigint
        description: Counts the builds that read new answers.
      - name: turn
        data_type: bigint
        description: The answer's place among its item's in this load, by time and then by a hash of annotator and item.
