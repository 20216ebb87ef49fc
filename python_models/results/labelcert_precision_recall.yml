version: 2

models:
  - name: labelcert_precision_recall
    description: >-
      The precision and recall of each machine label on the whole frame, from the sample that gives the rates. One row
      per contract, period and machine label. Weighted where the contract has a `weight`; empty for scores.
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
      - name: label
        data_type: string
        description: The machine label.
      - name: items
        data_type: bigint
        description: The frame's items with this machine label, leaving out those of weight 0.
      - name: precision_estimate
        data_type: double
        description: >-
          Of the items that the machine gave this label, the share that the annotators would too. NULL with under 10
          resolved items, unless those are all that it has.
      - name: precision_lower_bound
        data_type: double
        description: The lower end of the precision's interval.
      - name: precision_upper_bound
        data_type: double
        description: The upper end of the precision's interval.
      - name: recall_estimate
        data_type: double
        description: >-
          Of the items that the annotators would give this label, the share that the machine did. NULL where the
          precision is, or if no answer gave the label.
      - name: recall_lower_bound
        data_type: double
        description: The lower end of the recall's interval.
      - name: recall_upper_bound
        data_type: double
        description: The upper end of the recall's interval.
      - name: labels_used
        data_type: bigint
        description: The sampled items with this machine label that have a reference label.
      - name: status
        data_type: string
        description: >-
          `met` once the label has enough answers and the sample is complete; otherwise `insufficient`.
