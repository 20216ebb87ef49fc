version: 2

models:
  - name: labelcert_certificates
    description: One row for each contract and period.
    config:
      materialized: >-
        {{ 'labelcert_table' if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'table' }}
    columns:
      - name: certificate_key
        data_type: string
        description: "{{ doc('labelcert_certificate_key') }}"
        data_tests:
          - unique: {config: {enabled: "{{ project_name == 'labelcert' }}"}}
          - not_null: {config: {enabled: "{{ project_name == 'labelcert' }}"}}
      - name: contract_id
        data_type: string
        description: "{{ doc('labelcert_contract_id') }}"
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: period
        data_type: string
        description: "{{ doc('labelcert_period') }}"
      - name: kind
        data_type: string
        description: "{{ doc('labelcert_kind') }}"
      - name: source
        data_type: string
        description: The machine labeller, or those of a cascade separated by commas.
      - name: status
        data_type: string
        description: "{{ doc('labelcert_status') }}"
        data_tests:
          - accepted_values:
              arguments: {values: [met, insufficient, infeasible, stale, violated]}
              config: {enabled: "{{ project_name == 'labelcert' }}"}
      - name: reason
        data_type: string
        description: "{{ doc('labelcert_reason') }}"
      - name: statement
        data_type: string
        description: "{{ doc('labelcert_statement') }}"
      - name: threshold
        data_type: double
        description: "{{ doc('labelcert_threshold') }}"
      - name: coverage
        data_type: double
        description: "{{ doc('labelcert_coverage') }}"
      - name: items_kept
        data_type: bigint
        description: "{{ doc('labelcert_items_kept') }}"
      - name: items_in_frame
        data_type: bigint
        description: "{{ doc('labelcert_items_in_frame') }}"
      - name: items_outside_frame
        data_type: bigint
        description: "{{ doc('labelcert_items_outside_frame') }}"
      - name: items_known
        data_type: bigint
        description: "{{ doc('labelcert_items_known') }}"
      - name: first_period
        data_type: string
        description: "{{ doc('labelcert_first_period') }}"
      - name: items_in_window
        data_type: bigint
        description: "{{ doc('labelcert_items_in_window') }}"
      - name: parts
        data_type: string
        description: "{{ doc('labelcert_parts') }}"
      - name: labels_used
        data_type: bigint
        description: "{{ doc('labelcert_labels_used') }}"
      - name: labels_needed
        data_type: bigint
        description: "{{ doc('labelcert_labels_needed') }}"
      - name: error
        data_type: double
        description: "{{ doc('labelcert_error') }}"
      - name: confidence
        data_type: double
        description: The contract's confidence.
      - name: method
        data_type: string
        description: "{{ doc('labelcert_method') }}"
      - name: look
        data_type: bigint
        description: Which chance to pass this is, among those of its task, period and kind.
      - name: level
        data_type: double
        description: The chance of a false pass that this look spends. For a rate it is 1 - confidence.
      - name: model_version
        data_type: string
        description: The model version of the frozen labels.
      - name: prompt_version
        data_type: string
        description: The prompt version of the frozen labels.
      - name: is_latest
        data_type: boolean
        description: "{{ doc('labelcert_is_latest') }}"
      - name: age
        data_type: bigint
        description: "{{ doc('labelcert_age') }}"
