version: 2

models:
  - name: labelcert_int_rules
    description: The certified or provisional threshold for each contract, period and spelling of a machine label.
    config:
      enabled: "{{ project_name == 'labelcert' or var('labelcert_predictions', none) is not none }}"
      materialized: ephemeral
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
      - name: tier
        data_type: bigint
        description: "{{ doc('labelcert_tier') }}"
      - name: test_key
        data_type: string
        description: "{{ doc('labelcert_test_key') }}"
      - name: frame_id
        data_type: bigint
        description: "{{ doc('labelcert_frame_id') }}"
      - name: model_version
        data_type: string
        description: "{{ doc('labelcert_model_version') }}"
      - name: prompt_version
        data_type: string
        description: "{{ doc('labelcert_prompt_version') }}"
      - name: spelling
        data_type: string
        description: "{{ doc('labelcert_spelling') }}"
      - name: label
        data_type: string
        description: The label as results spell it.
      - name: next_source
        data_type: string
        description: "{{ doc('labelcert_next_source') }}"
      - name: threshold
        data_type: double
        description: The least confidence that is kept. NULL keeps nothing, unless keeps_all is true.
      - name: keeps_all
        data_type: boolean
        description: "{{ doc('labelcert_keeps_all') }}"
      - name: decision
        data_type: string
        description: "{{ doc('labelcert_rule_decision') }}"
      - name: sampled_below
        data_type: bigint
        description: "{{ doc('labelcert_sampled_below') }}"
      - name: tie_pieces
        data_type: bigint
        description: "{{ doc('labelcert_tie_pieces') }}"
