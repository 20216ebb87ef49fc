version: 2

models:
  - name: labelcert_alt_test_annotators
    description: >-
      Whom the model beats, one row per alt_test contract, period and annotator. Results are NULL for an annotator who
      is not tested.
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
      - name: annotator_id
        data_type: string
        description: The annotator.
      - name: shared_items
        data_type: bigint
        description: Their sampled items that someone else also answered.
      - name: is_tested
        data_type: boolean
        description: Whether the test has run and they have at least 30 shared items.
      - name: model_win_rate
        data_type: double
        description: >-
          The share of those items on which the model scores at least as high as they do. An abstention never wins.
      - name: annotator_win_rate
        data_type: double
        description: The share on which they score at least as high as the model.
      - name: p_value
        data_type: double
        description: >-
          The published t-test's, against their win rate exceeding the model's by the margin or more, before the
          correction across annotators.
      - name: is_beaten
        data_type: boolean
        description: Whether the model beats them in the t-test, after the Benjamini-Yekutieli correction.
      - name: exact_p_value
        data_type: double
        description: The p-value of an exact test of the same question.
      - name: is_confirmed
        data_type: boolean
        description: Whether the model beats them on the larger of the two p-values, after the same correction.
