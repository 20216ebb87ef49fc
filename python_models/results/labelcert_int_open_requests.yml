version: 2

models:
  - name: labelcert_int_open_requests
    description: The requests that some contract still waits on.
    config:
      enabled: "{{ project_name == 'labelcert' or var('labelcert_predictions', none) is not none }}"
    columns:
      - name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - name: period
        data_type: string
        description: The period, or `all` where the predictions have none.
      - name: item_id
        data_type: string
        description: The item's id, as text.
      - name: batch_number
        data_type: bigint
        description: Counts the builds that added requests for this task and period.
      - name: answers_needed
        data_type: bigint
        description: How many more people must answer the item.
      - name: answered_by
        data_type: string
        description: Who has already answered or skipped it, separated by commas. Give it to someone else.
