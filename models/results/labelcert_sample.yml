version: 2

models:
  - name: labelcert_sample
    description: One row for each contract and sampled item. It shows the machine's label, so keep it from annotators.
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
      - name: item_id
        data_type: string
        description: "{{ doc('labelcert_item_id') }}"
      - name: stratum
        data_type: string
        description: "{{ doc('labelcert_stratum') }}"
      - name: inclusion_probability
        data_type: double
        description: The stratum's sample size over its size.
        data_tests:
          - not_null: {config: {enabled: "{{ project_name == 'labelcert' }}"}}
      - name: machine_label
        data_type: string
        description: "{{ doc('labelcert_machine_label') }}"
      - name: human_label
        data_type: string
        description: The reference label, or NULL while the item is unresolved.
      - name: answer_state
        data_type: string
        description: "{{ doc('labelcert_answer_state') }}"
        data_tests:
          - accepted_values:
              arguments: {values: [open, closed, hidden, missing]}
              config: {enabled: "{{ project_name == 'labelcert' }}"}
      - name: confidence
        data_type: double
        description: "{{ doc('labelcert_confidence') }}"
      - name: weight
        data_type: double
        description: "{{ doc('labelcert_weight') }}"
      - name: random_number
        data_type: bigint
        description: "{{ doc('labelcert_random_number') }}"
      - name: cell
        data_type: bigint
        description: "{{ doc('labelcert_cell') }}"
