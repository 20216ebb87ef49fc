version: 2

models:
  - name: labelcert_changes
    description: >-
      The change in each rate since the period before, with an interval. One row per contract, period, segment and
      label.
    config:
      enabled: "{{ project_name == 'labelcert' or var('labelcert_predictions', none) is not none }}"
    columns:
      - name: contract_id
        data_type: string
        description: "{{ doc('labelcert_contract_id') }}"
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: period
        data_type: string
        description: "{{ doc('labelcert_period') }}"
      - name: source
        data_type: string
        description: "{{ doc('labelcert_source') }}"
      - name: previous_period
        data_type: string
        description: The period that this one is compared with.
      - name: segment
        data_type: string
        description: >-
          The segment, or `all` for the whole frame. A segment that is itself called `all` appears as `all (segment)`.
      - name: label
        data_type: string
        description: The label, or `mean` where the contract has a `score_range`.
      - name: previous_estimate
        data_type: double
        description: The estimate in the previous period. NULL if the segment was missing or had too few answers.
      - name: estimate
        data_type: double
        description: The estimate in this period. NULL if the segment is missing or has too few answers.
      - name: change
        data_type: double
        description: This period's estimate less the previous one. NULL if either is.
      - name: lower_bound
        data_type: double
        description: The lower end of the change's interval.
      - name: upper_bound
        data_type: double
        description: The upper end of the change's interval.
      - name: is_clear
        data_type: boolean
        description: >-
          Whether the interval leaves out 0. With no true change, this still happens in about 1 - confidence of rows.
      - name: status
        data_type: string
        description: >-
          `met` where the rate is met in both periods; otherwise `insufficient`.
