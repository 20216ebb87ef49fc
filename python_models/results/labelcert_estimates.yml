version: 2

models:
  - name: labelcert_estimates
    description: >-
      The usual estimates of each rate, for comparison with labelcert_prevalence. One row per contract, period, segment,
      label and method, leaving out segments with too few answers. Their bounds carry no guarantee.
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
      - name: segment
        data_type: string
        description: >-
          The segment, or `all` for the whole frame. A segment that is itself called `all` appears as `all (segment)`.
      - name: label
        data_type: string
        description: The label, or `mean` where the contract has a `score_range`.
      - name: method
        data_type: string
        description: >-
          `machine_only`, `human_only` (the sample's weighted mean), `ppi++`, or `ht_difference` (the raw
          Horvitz-Thompson difference estimate).
      - name: estimate
        data_type: double
        description: >-
          The method's estimate from the resolved items. It is not clipped, so it can be negative. NULL with too few
          answers.
      - name: lower_bound
        data_type: double
        description: >-
          The lower end of the normal approximation. NULL for `machine_only`, and unless the sample is fully resolved
          and holds 10 items on each side and 10 disagreements.
      - name: upper_bound
        data_type: double
        description: The upper end of the normal approximation. NULL where the lower end is.
      - name: labels_used
        data_type: bigint
        description: The reference labels that the method used.
