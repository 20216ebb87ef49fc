version: 2

models:
  - name: labelcert_alt_test
    description: >-
      The alternative annotator test, one row per alt_test contract and period. Results are NULL until the sample is
      complete and three annotators have 30 shared items each.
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
      - name: winning_rate
        data_type: double
        description: The share of the tested annotators that the model beats in the published t-test.
      - name: advantage_probability
        data_type: double
        description: The model's win rate, averaged over the tested annotators. Use it to compare models.
      - name: confirmed_winning_rate
        data_type: double
        description: The share that it beats in an exact test too. The contract is met at 0.5 or more.
      - name: annotators_tested
        data_type: bigint
        description: How many annotators have at least 30 shared items.
      - name: shared_items
        data_type: bigint
        description: Sampled items with answers from two people or more.
      - name: margin
        data_type: double
        description: How far an annotator's win rate may exceed the model's.
      - name: scoring
        data_type: string
        description: >-
          `accuracy` or `rmse`.
      - name: fdr
        data_type: double
        description: >-
          The false discovery rate among annotators: the stricter of the contract's `fdr` and the look's level.
