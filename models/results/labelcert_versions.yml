version: 2

models:
  - name: labelcert_versions
    description: >-
      How often each version of each source agrees with the answers that exist, for choosing and tuning. It certifies
      nothing, and costs no look and no answer. One row per task, period, source and version.
    config:
      enabled: "{{ project_name == 'labelcert' or var('labelcert_predictions', none) is not none }}"
    columns:
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: period
        data_type: string
        description: "{{ doc('labelcert_period') }}"
      - name: source
        data_type: string
        description: The source.
      - name: model_version
        data_type: string
        description: The model version, or NULL where the predictions state none.
      - name: prompt_version
        data_type: string
        description: The same for the prompt.
      - name: items
        data_type: bigint
        description: Its rows in the predictions.
      - name: answered_items
        data_type: bigint
        description: Its items that have people's label, blind or not.
      - name: agreements
        data_type: bigint
        description: Those of them on which it gives that label.
      - name: agreement
        data_type: double
        description: Their share. NULL without answers.
      - name: is_current
        data_type: boolean
        description: Whether the predictions still hold the version. If not, the row stands as it last was.
      - name: is_certified
        data_type: boolean
        description: Always false, so that a chart of this table can say so.
      - name: caveat
        data_type: string
        description: The same in words.
