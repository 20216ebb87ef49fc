version: 2

models:
  - name: labelcert_thresholds
    description: >-
      The test behind each selective-risk certificate: one row per threshold, from strict to liberal. The most liberal
      threshold that is certified is the one in the certificate.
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
        description: The source whose labels are tested. A cascade has rows for each tier.
      - name: label
        data_type: string
        description: The machine label that the threshold applies to under `per_class`, and NULL otherwise.
      - name: threshold
        data_type: double
        description: The least confidence that is kept. NULL where items with no confidence are kept too.
      - name: coverage
        data_type: double
        description: The share of the frame's items that this threshold keeps.
      - name: n
        data_type: bigint
        description: The sampled items at or above the threshold. Under the split method, those of the cert half.
      - name: errors
        data_type: bigint
        description: How many of those items people labelled otherwise, skipped, tied on or left open.
      - name: p_value
        data_type: double
        description: >-
          The p-value against "more than the target share of these labels is wrong". Under the sequential method it is
          the least so far, and it stays valid however often it is read. A finished data set has none.
      - name: level
        data_type: double
        description: The level that the threshold was tested at. 0 where the sequence of tests did not reach it.
      - name: certified
        data_type: boolean
        description: Whether the threshold passed. Always false in a period that is `violated`.
      - name: worst_case_p_value
        data_type: double
        description: The p-value with every missing item counted as an error. Without `max_missing` it is p_value.
