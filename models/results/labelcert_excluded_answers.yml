version: 2

models:
  - name: labelcert_excluded_answers
    description: The answers that are not evidence, and why.
    config:
      enabled: "{{ project_name == 'labelcert' or var('labelcert_predictions', none) is not none }}"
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
        description: The answer as it stands today.
      - name: reason
        data_type: string
        description: >-
          `not blind`, `item is in no frame`, `annotator is left out`, `label is unknown`, `differs from the answer that
          was first read` or `item already had its answers`. For an external sample, also `loaded with an unknown
          label`, `read before these labels` or `loaded with or after answers to the queue`.
