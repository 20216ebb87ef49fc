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
        description: The labelling task, or `default` where the predictions name none.
      - name: item_id
        data_type: string
        description: The item's id, as text.
      - name: position
        data_type: bigint
        description: The order in which to work through the task's requests, from 1.
      - name: period
        data_type: string
        description: The period, or `all` where the predictions have none.
      - name: answers_needed
        data_type: bigint
        description: How many more people must answer the item.
      - name: answered_by
        data_type: string
        description: Who has already answered or skipped it, separated by commas. Give it to someone else.
