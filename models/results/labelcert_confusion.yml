version: 2

models:
  - name: labelcert_confusion
    description: Machine label against reference label, over each contract's resolved sample.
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
      - name: machine_label
        data_type: string
        description: "{{ doc('labelcert_machine_label') }}"
      - name: human_label
        data_type: string
        description: The reference label.
      - name: raw_count
        data_type: bigint
        description: The sampled items.
      - name: weighted_count
        data_type: double
        description: >-
          The frame items that they stand for: the sum of 1 / inclusion_probability.
      - name: lower_bound
        data_type: double
        description: The lower end of an approximate interval for weighted_count, at the contract's confidence.
      - name: upper_bound
        data_type: double
        description: The upper end. It allows for the sampled items that are open, skipped or tied.
