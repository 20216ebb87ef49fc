version: 2

models:
  - name: labelcert_int_human_labels
    description: People's label for each item that has one, blind or not.
    config:
      materialized: labelcert_table
    columns:
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: reading
        data_type: string
        description: "{{ doc('labelcert_reading') }}"
      - name: annotators_per_item
        data_type: bigint
        description: "{{ doc('labelcert_annotators_per_item') }}"
      - name: item_id
        data_type: string
        description: "{{ doc('labelcert_item_id') }}"
      - name: label_key
        data_type: string
        description: The label in the form in which it is compared.
      - name: label
        data_type: string
        description: The label as results spell it.
      - name: is_reference
        data_type: boolean
        description: Whether this is the item's reference label.

  - name: labelcert_int_answered_cells
    description: The items that people have answered, tallied by cell.
    config:
      materialized: labelcert_table
    columns:
      - name: frame_id
        data_type: bigint
        description: "{{ doc('labelcert_frame_id') }}"
      - name: annotators_per_item
        data_type: bigint
        description: "{{ doc('labelcert_annotators_per_item') }}"
      - name: label
        data_type: string
        description: The machine's label as it was spelled.
      - name: band
        data_type: bigint
        description: "{{ doc('labelcert_band') }}"
      - name: segment
        data_type: string
        description: The items' segment.
      - name: weight_class
        data_type: bigint
        description: "{{ doc('labelcert_weight_class') }}"
      - name: earlier_class
        data_type: bigint
        description: "{{ doc('labelcert_earlier_class') }}"
      - name: subgroup
        data_type: bigint
        description: "{{ doc('labelcert_subgroup') }}"
      - name: reference_key
        data_type: string
        description: The reference label in the form in which it is compared, or NULL if there is none.
      - name: is_asked
        data_type: boolean
        description: Whether the queue asked for that label.
      - name: item_count
        data_type: bigint
        description: The items that have people's label.
      - name: blind_answers
        data_type: bigint
        description: >-
          Blind answers to items that the machine labelled. Counted only in tasks that also have other answers.
      - name: blind_agreements
        data_type: bigint
        description: The blind answers that agree with the machine.
      - name: non_blind_answers
        data_type: bigint
        description: Answers to those items that were not blind.
      - name: non_blind_agreements
        data_type: bigint
        description: The answers that were not blind and agree with the machine.
