version: 2

models:
  - name: labelcert_int_ranked_answers
    description: The frozen answers of the current readings, in the order in which they count.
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
      - name: annotator_group
        data_type: string
        description: The annotator's group, if the answers name one.
      - name: inclusion_probability
        data_type: double
        description: The stated chance that an external sample drew the item.
      - name: load_number
        data_type: bigint
        description: Counts the builds that read new answers.
      - name: first_load
        data_type: bigint
        description: The first load, in any reading, that held an answer to the item.
      - name: is_left_out
        data_type: boolean
        description: Whether labelcert_leave_out_annotators names the annotator.
      - name: is_retracted
        data_type: boolean
        description: Whether the human labels now hold this answer only as not blind.
      - name: answer_rank
        data_type: bigint
        description: The answer's turn on its item, or NULL for a skip or a left-out annotator.

  - name: labelcert_int_reference_labels
    description: Each resolved item's reference label.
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
      - name: annotators_per_item
        data_type: bigint
        description: How many first answers make a reference label.
      - name: item_id
        data_type: string
        description: The item's id, as text.
      - name: label_key
        data_type: string
        description: The label in the form in which it is compared, or NULL for an abstention or a skip.

  - name: labelcert_int_final_labels
    description: People's label for each item that has one, blind or not.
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
      - name: annotators_per_item
        data_type: bigint
        description: How many first answers make a reference label.
      - name: item_id
        data_type: string
        description: The item's id, as text.
      - name: label
        data_type: string
        description: The label as results spell it.
      - name: label_key
        data_type: string
        description: The label in the form in which it is compared.
      - name: is_reference
        data_type: boolean
        description: Whether this is the item's reference label.

  - name: labelcert_int_gold
    description: The known labels of answered gold items.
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
      - name: label
        data_type: string
        description: The label as it was spelled, or empty text for an abstention or a skip.

  - name: labelcert_int_anchoring
    description: Agreement with the machine, of blind answers and of the others.
    config:
      materialized: >-
        {{ 'table' if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: frame_id
        data_type: bigint
        description: The frame's id.
      - name: blind_answers
        data_type: bigint
        description: Blind answers to items that the machine labelled.
      - name: blind_agreements
        data_type: bigint
        description: Those that agree with the machine.
      - name: non_blind_answers
        data_type: bigint
        description: Answers that were not blind.
      - name: non_blind_agreements
        data_type: bigint
        description: Those that agree with the machine.

  - name: labelcert_int_answered_cells
    description: The items that have people's label, by cell.
    config:
      materialized: >-
        {{ 'table' if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: frame_id
        data_type: bigint
        description: The frame's id.
      - name: annotators_per_item
        data_type: bigint
        description: How many first answers make a reference label.
      - name: label
        data_type: string
        description: The machine's label as it was spelled.
      - name: band
        data_type: bigint
        description: The number of the frame's cuts that lie above the confidence.
      - name: segment
        data_type: string
        description: The items' segment.
      - name: weight_class
        data_type: bigint
        description: The number of powers of two, down from 2^62, that lie above the weight.
      - name: earlier_class
        data_type: bigint
        description: The items' earlier_answers, or -1 where they had none.
      - name: reference_key
        data_type: string
        description: The reference label in the form in which it is compared, or NULL if there is none.
      - name: is_asked
        data_type: boolean
        description: Whether the queue asked for that label.
      - name: item_count
        data_type: bigint
        description: The number of items.
