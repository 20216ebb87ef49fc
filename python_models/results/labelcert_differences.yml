version: 2

models:
  - name: labelcert_differences
    description: >-
      One segment's rate against another's, with an interval. One row per contract, period, label and ordered pair of
      the 30 largest segments.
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
      - name: label
        data_type: string
        description: The label, or `mean` where the contract has a `score_range`.
      - name: segment
        data_type: string
        description: The segment whose rate comes first.
      - name: other_segment
        data_type: string
        description: The segment whose rate is taken off.
      - name: segment_rate
        data_type: double
        description: The estimate for `segment`. NULL if it has too few answers.
      - name: other_rate
        data_type: double
        description: The same for `other_segment`.
      - name: estimate
        data_type: double
        description: The first rate less the other. NULL if either is.
      - name: lower_bound
        data_type: double
        description: The lower end of its interval.
      - name: upper_bound
        data_type: double
        description: The upper end of its interval.
      - name: is_clear
        data_type: boolean
        description: >-
          Whether the interval leaves out 0. With no true difference, this still happens for about 1 - confidence of pairs.
      - name: status
        data_type: string
        description: Whether both rates are `met`, or else `insufficient`.
