version: 2

models:
  - name: labelcert_int_rules
    description: The certified threshold for each contract, tier and spelling of a machine label.
    config:
      enabled: "{{ project_name == 'labelcert' or var('labelcert_predictions', none) is not none }}"
    columns:
      - name: contract_id
        data_type: string
        description: The contract's id.
      - name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - name: period
        data_type: string
        description: The period, or `all` where the predictions have none.
      - name: source
        data_type: string
        description: The machine labeller.
      - name: tier
        data_type: bigint
        description: The source's place in a cascade, from 1.
      - name: frame_id
        data_type: bigint
        description: The frame's id.
      - name: model_version
        data_type: string
        description: The source's model version, or empty text.
      - name: prompt_version
        data_type: string
        description: The source's prompt version, or empty text.
      - name: spelling
        data_type: string
        description: A label as it was spelled.
      - name: label
        data_type: string
        description: The label as results spell it.
      - name: threshold
        data_type: double
        description: >-
          The least confidence that is kept: NULL keeps nothing, and -1e301 everything.
      - name: tier_threshold
        data_type: double
        description: The tier's own threshold, which stands even while the contract is not met.
      - name: next_source
        data_type: string
        description: The source that gets the rest, once the tier is closed.
      - name: is_last_certified
        data_type: boolean
        description: Whether items in no frame yet are judged by this rule.
