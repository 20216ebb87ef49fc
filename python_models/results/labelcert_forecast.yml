version: 2

models:
  - name: labelcert_forecast
    description: What further answers should buy. These are forecasts from the answers so far, and carry no guarantee.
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
      - name: further_answers
        data_type: bigint
        description: The answers added to those that are in.
      - name: error
        data_type: double
        description: >-
          For selective risk, an error target: the contract's own, or another.
      - name: expected_coverage
        data_type: double
        description: The coverage that should be certified at that target.
      - name: expected_saving
        data_type: double
        description: >-
          At the contract's own target, the reviews that those answers should save, less the answers themselves. They
          pay for themselves where it is above 0.
      - name: label
        data_type: string
        description: For a rate, the label.
      - name: expected_width
        data_type: double
        description: The width that its interval should have.
      - name: is_forecast
        data_type: boolean
        description: Always true, so that a chart of this table can say so.
