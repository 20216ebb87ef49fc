version: 2

models:
  - name: labelcert_cache_drift
    description: >-
      How the predictions differ from a frame, for each state of the predictions that has been compared with it.
    columns:
      - name: content_key
        data_type: string
        description: "{{ doc('labelcert_content_key') }}"
      - name: fingerprint
        data_type: bigint
        description: "{{ doc('labelcert_fingerprint') }}"
      - name: part_count
        data_type: bigint
        description: The frame's parts, or 0 in a row that compares a period's versions with each other.
      - name: other_fingerprint
        data_type: bigint
        description: That of the source's other versions in the period.
      - name: items_relabelled
        data_type: bigint
        description: Frozen items that only another version labels now, or items that two versions label.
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
        {{ 'ephemeral' if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: reading
        data_type: string
        description: "{{ doc('labelcert_reading') }}"
      - name: item_id
        data_type: string
        description: "{{ doc('labelcert_item_id') }}"
      - name: annotator_id
        data_type: string
        description: "{{ doc('labelcert_annotator_id') }}"
      - name: label
        data_type: string
        description: "{{ doc('labelcert_label') }}"
      - name: label_key
        data_type: string
        description: "{{ doc('labelcert_label_key') }}"
      - name: other_label_key
        data_type: string
        description: Differs from label_key if the annotator gave two labels at once, which stops the build.
      - name: labeled_at
        data_type: timestamp
        description: "{{ doc('labelcert_labeled_at') }}"
      - name: annotator_group
        data_type: string
        description: "{{ doc('labelcert_annotator_group') }}"
      - name: inclusion_probability
        data_type: double
        description: "{{ doc('labelcert_inclusion_probability') }}"
      - name: load_number
        data_type: bigint
        description: "{{ doc('labelcert_load_number') }}"
      - name: turn
        data_type: bigint
        description: "{{ doc('labelcert_turn') }}"

  - name: labelcert_int_answers
    description: The blind answers of the current readings, frozen or new, in the order in which they count.
    config:
      materialized: labelcert_table
    columns:
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: reading
        data_type: string
        description: "{{ doc('labelcert_reading') }}"
      - name: item_id
        data_type: string
        description: "{{ doc('labelcert_item_id') }}"
      - name: annotator_id
        data_type: string
        description: "{{ doc('labelcert_annotator_id') }}"
      - name: annotator_group
        data_type: string
        description: "{{ doc('labelcert_annotator_group') }}"
      - name: label
        data_type: string
        description: "{{ doc('labelcert_label') }}"
      - name: label_key
        data_type: string
        description: "{{ doc('labelcert_label_key') }}"
      - name: other_label_key
        data_type: string
        description: A second label that the annotator gave at the same time, which stops the build. Otherwise NULL.
      - name: labeled_at
        data_type: timestamp
        description: "{{ doc('labelcert_labeled_at') }}"
      - name: inclusion_probability
        data_type: double
        description: "{{ doc('labelcert_inclusion_probability') }}"
      - name: load_number
        data_type: bigint
        description: "{{ doc('labelcert_load_number') }}"
      - name: turn
        data_type: bigint
        description: "{{ doc('labelcert_turn') }}"
      - name: first_load
        data_type: bigint
        description: The first load, in any reading, that held an answer to the item.
      - name: is_new
        data_type: boolean
        description: Whether this build is the first to read the answer.
      - name: is_left_out
        data_type: boolean
        description: Whether labelcert_leave_out_annotators names the annotator.
      - name: is_retracted
        data_type: boolean
        description: Whether the human labels now hold this answer only as not blind.
      - name: gold_label
        data_type: string
        description: The item's known label, if it is a gold item.
      - name: answer_rank
        data_type: bigint
        description: The answer's turn on its item, or NULL for a skip or a left-out annotator.

  - name: labelcert_ledger_frame_items
    description: Ledger. The frozen machine labels of every frame.
    columns:
      - name: frame_id
        data_type: bigint
        description: "{{ doc('labelcert_frame_id') }}"
      - name: item_id
        data_type: string
        description: "{{ doc('labelcert_item_id') }}"
      - name: label
        data_type: string
        description: "{{ doc('labelcert_label') }}"
      - name: confidence
        data_type: double
        description: "{{ doc('labelcert_confidence') }}"
      - name: random_number
        data_type: bigint
        description: "{{ doc('labelcert_random_number') }}"
      - name: segment
        data_type: string
        description: The item's segment, or NULL where the contract has no `segment_by`.
      - name: weight
        data_type: double
        description: "{{ doc('labelcert_weight') }}"
      - name: earlier_answers
        data_type: bigint
        description: >-
          NULL unless the item had an answer before the frame's order was drawn, and then the number of people who had
          answered it blind.
      - name: votes
        data_type: bigint
        description: What each helper or rival said of the item, as one digit each. NULL without any.

  - name: labelcert_int_quantiles
    description: The size and confidence quantiles of the frames that this build freezes.
    config:
      materialized: labelcert_table
    columns:
      - name: frame_id
        data_type: bigint
        description: "{{ doc('labelcert_frame_id') }}"
      - name: item_count
        data_type: bigint
        description: "{{ doc('labelcert_item_count') }}"
      - name: fingerprint
        data_type: bigint
        description: "{{ doc('labelcert_fingerprint') }}"
      - name: pilot_size
        data_type: bigint
        description: >-
          How many confidences were ranked: all of them, or about 30,000.
      - name: pilot_rank
        data_type: bigint
        description: The rank of this confidence, from the surest.
      - name: confidence
        data_type: double
        description: "{{ doc('labelcert_confidence') }}"

  - name: labelcert_ledger_answers
    description: Ledger. Blind answers and skips as they were first read.
    columns:
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: reading
        data_type: string
        description: "{{ doc('labelcert_reading') }}"
      - name: item_id
        data_type: string
        description: "{{ doc('labelcert_item_id') }}"
      - name: annotator_id
        data_type: string
        description: "{{ doc('labelcert_annotator_id') }}"
      - name: label
        data_type: string
        description: "{{ doc('labelcert_label') }}"
      - name: label_key
        data_type: string
        description: "{{ doc('labelcert_label_key') }}"
      - name: labeled_at
        data_type: timestamp
        description: "{{ doc('labelcert_labeled_at') }}"
      - name: annotator_group
        data_type: string
        description: "{{ doc('labelcert_annotator_group') }}"
      - name: inclusion_probability
        data_type: double
        description: "{{ doc('labelcert_inclusion_probability') }}"
      - name: load_number
        data_type: bigint
        description: "{{ doc('labelcert_load_number') }}"
      - name: turn
        data_type: bigint
        description: "{{ doc('labelcert_turn') }}"
