version: 2

models:
  - name: labelcert_calibration
    description: >-
      Stated confidence against measured accuracy, weighted for the sampling design. For each contract and period, one
      row per band of confidence and two for the whole frame. Abstentions, ties and skips are left out.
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
      - name: measure
        data_type: string
        description: >-
          `accuracy` in one band, `expected_calibration_error` over the bands with most of its upward bias removed, or
          `auroc`: the chance that a right label has a higher confidence than a wrong one.
      - name: band
        data_type: bigint
        description: 1 for the surest band. Labels without a confidence form a last band. NULL for the other measures.
      - name: lowest_confidence
        data_type: double
        description: The band's least confidence, on the source's own scale.
      - name: highest_confidence
        data_type: double
        description: The band's greatest confidence.
      - name: frame_share
        data_type: double
        description: The band's share of the frame's machine labels.
      - name: stated_probability
        data_type: double
        description: >-
          The mean confidence of the band's answered items as a probability. NULL unless the confidences are
          probabilities, percentages or log probabilities.
      - name: estimate
        data_type: double
        description: "{{ doc('labelcert_estimate') }}"
      - name: lower_bound
        data_type: double
        description: The lower end of an approximate interval at the contract's confidence.
      - name: upper_bound
        data_type: double
        description: The upper end.
      - name: labels_used
        data_type: bigint
        description: The answered items behind it.
      - name: reason
        data_type: string
        description: Why the estimate is NULL.
