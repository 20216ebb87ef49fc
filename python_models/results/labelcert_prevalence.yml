version: 2

models:
  - name: labelcert_prevalence
    description: >-
      The rate at which the annotators would give each label, with an interval. One row per contract, period, segment
      and label. Each interval holds with the contract's confidence when taken alone.
    config:
      enabled: "{{ project_name == 'labelcert' or var('labelcert_predictions', none) is not none }}"
    columns:
      - name: contract_id
        data_type: string
        description: "{{ doc('labelcert_contract_id') }}"
        data_tests:
          - relationships:
              arguments: {to: "ref('labelcert_certificates')", field: contract_id}
              config: {enabled: "{{ project_name == 'labelcert' }}"}
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: period
        data_type: string
        description: "{{ doc('labelcert_period') }}"
      - name: source
        data_type: string
        description: "{{ doc('labelcert_source') }}"
      - name: segment
        data_type: string
        description: >-
          The segment, or `all` for the whole frame. A segment that is itself called `all` appears as `all (segment)`.
      - name: label
        data_type: string
        description: The label, or `mean` where the contract has a `score_range`.
      - name: items
        data_type: bigint
        description: The frame's items in the segment, leaving out those of weight 0.
      - name: machine_rate
        data_type: double
        description: >-
          The share of the segment that the machine gave this label, or its mean score. Weighted where the contract has
          a `weight`.
      - name: estimate
        data_type: double
        description: >-
          The corrected rate or mean score. NULL with under 10 resolved items, unless those are the whole segment.
      - name: lower_bound
        data_type: double
        description: >-
          The interval's lower end, with every unresolved item counted against it. NULL where the estimate is.
      - name: upper_bound
        data_type: double
        description: >-
          The interval's upper end, with every unresolved item counted against it. NULL where the estimate is.
      - name: labels_used
        data_type: bigint
        description: The sampled items of the segment that have a reference label.
      - name: status
        data_type: string
        description: >-
          `met` once the segment has enough answers and none of its sampled items is open; otherwise `insufficient`.
      - name: standard_error
        data_type: double
        description: >-
          The estimate's design-based standard error, from the resolved items. It is too small where a label is seen
          only a few times, so decide by the bounds.
      - name: worst_case_lower_bound
        data_type: double
        description: >-
          The lower bound with every missing item counted against it. Without `max_missing` it is lower_bound.
      - name: worst_case_upper_bound
        data_type: double
        description: The same for the upper bound.
