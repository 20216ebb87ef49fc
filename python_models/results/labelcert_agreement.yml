version: 2

models:
  - name: labelcert_agreement
    description: >-
      Agreement among people, and between the model and people, weighted for the sampling design. One row per contract,
      period and measure.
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
      - name: measure
        data_type: string
        description: >-
          `krippendorff_alpha` among the people, `cohen_kappa` between the machine label and the reference label, or
          `pairwise_disagreement`: how often two people differ on an item.
      - name: metric
        data_type: string
        description: >-
          `nominal`, or `interval` for alpha where the contract has `scoring: rmse` or a `score_range`.
      - name: estimate
        data_type: double
        description: "{{ doc('labelcert_estimate') }}"
      - name: lower_bound
        data_type: double
        description: The lower end of an approximate interval at the contract's confidence.
      - name: upper_bound
        data_type: double
        description: The upper end.
      - name: labels_used
        data_type: bigint
        description: >-
          The sampled items behind it: those with a reference label for kappa, and with two answers or more for the
          rest.
      - name: reason
        data_type: string
        description: Why the estimate is NULL.
