version: 2

models:
  - name: labelcert_queue
    description: >-
      The open requests, for people to answer blind. It also has the columns that `labelcert_queue_columns` lists, and
      nothing of the machine's answer.
    config:
      enabled: "{{ project_name == 'labelcert' or var('labelcert_predictions', none) is not none }}"
    columns:
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: item_id
        data_type: string
        description: "{{ doc('labelcert_item_id') }}"
        data_tests:
          - not_null: {config: {enabled: "{{ project_name == 'labelcert' }}"}}
      - name: position
        data_type: bigint
        description: The order in which to work through the task's requests, from 1.
      - name: period
        data_type: string
        description: "{{ doc('labelcert_period') }}"
      - name: answers_needed
        data_type: bigint
        description: "{{ doc('labelcert_answers_needed') }}"
      - name: answered_by
        data_type: string
        description: "{{ doc('labelcert_answered_by') }}"
