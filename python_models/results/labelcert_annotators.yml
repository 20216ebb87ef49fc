version: 2

models:
  - name: labelcert_annotators
    description: >-
      Each annotator against the others and against gold labels, one row per task and annotator. The machine's labels
      play no part.
    config:
      enabled: "{{ project_name == 'labelcert' or var('labelcert_predictions', none) is not none }}"
    columns:
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: annotator_id
        data_type: string
        description: The annotator.
      - name: answers
        data_type: bigint
        description: Items that they labelled.
      - name: skips
        data_type: bigint
        description: Items that they skipped.
      - name: shared_items
        data_type: bigint
        description: Their items that someone else also labelled.
      - name: agreement
        data_type: double
        description: >-
          The share of an item's other answers that match theirs, averaged over the shared items. NULL without any.
      - name: agreement_lower_bound
        data_type: double
        description: The lower end of its interval, at the stated confidence.
      - name: agreement_upper_bound
        data_type: double
        description: The upper end.
      - name: gold_items
        data_type: bigint
        description: Gold items that they labelled.
      - name: gold_accuracy
        data_type: double
        description: The share of those that they got right. NULL without any.
      - name: gold_accuracy_lower_bound
        data_type: double
        description: The lower end of its interval, at the stated confidence.
      - name: gold_accuracy_upper_bound
        data_type: double
        description: The upper end.
      - name: is_flagged
        data_type: boolean
        description: >-
          Whether their agreement or gold accuracy is shown to lie more than 0.05 below that of the rest, corrected for
          the number of people.
      - name: reason
        data_type: string
        description: What the flag rests on, or NULL.
      - name: is_left_out
        data_type: boolean
        description: Whether the settings leave their answers out of the evidence.
