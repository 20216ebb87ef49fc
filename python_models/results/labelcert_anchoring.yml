version: 2

models:
  - name: labelcert_anchoring
    description: >-
      Agreement with the machine among blind and among non-blind answers, one row per contract and period that has both.
      The two sets of items may differ, and neither rate is weighted for the sampling design, so a difference is a hint
      of anchoring and no proof. The intervals treat answers as independent.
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
      - name: blind_answers
        data_type: bigint
        description: Answers given without sight of the machine's label.
      - name: blind_agreements
        data_type: bigint
        description: Those that match the machine's label.
      - name: non_blind_answers
        data_type: bigint
        description: The other answers.
      - name: non_blind_agreements
        data_type: bigint
        description: Those that match the machine's label.
      - name: blind_rate
        data_type: double
        description: The share of blind answers that match.
      - name: blind_rate_lower_bound
        data_type: double
        description: The lower end of its interval, at the contract's confidence.
      - name: blind_rate_upper_bound
        data_type: double
        description: The upper end.
      - name: non_blind_rate
        data_type: double
        description: The share of non-blind answers that match.
      - name: non_blind_rate_lower_bound
        data_type: double
        description: The lower end of its interval, at the contract's confidence.
      - name: non_blind_rate_upper_bound
        data_type: double
        description: The upper end.
      - name: difference
        data_type: double
        description: The non-blind rate less the blind rate.
      - name: difference_lower_bound
        data_type: double
        description: The lower end of its interval, at the contract's confidence.
      - name: difference_upper_bound
        data_type: double
        description: The upper end.
