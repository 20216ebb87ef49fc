version: 2

models:
  - name: labelcert_labels
    description: One row for each selective-risk contract and item, with the label to use.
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
      - name: item_id
        data_type: string
        description: "{{ doc('labelcert_item_id') }}"
      - name: label
        data_type: string
        description: People's label if there is one, else the machine's if it is certified, else NULL.
      - name: decision
        data_type: string
        description: >-
          `human`; `machine`; `review`, if no label can be kept; or `provisional`, for an item in no frame yet that
          clears the last certified threshold.
        data_tests:
          - accepted_values:
              arguments: {values: [human, machine, review, provisional]}
              config: {enabled: "{{ project_name == 'labelcert' }}"}
      - name: machine_label
        data_type: string
        description: The machine's answer, certified or not. Never show it to an annotator.
      - name: confidence
        data_type: double
        description: "{{ doc('labelcert_confidence') }}"
      - name: source
        data_type: string
        description: "{{ doc('labelcert_source') }}"
