version: 2

models:
  - name: labelcert_comparisons
    description: >-
      How much more often one labeller agrees with people than another. One row per `compare` contract, period and
      labeller after the first. The intervals of one contract and period hold together.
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
        description: The first labeller. It names its version where a source is compared with itself.
      - name: other_source
        data_type: string
        description: The labeller that it is compared with.
      - name: estimate
        data_type: double
        description: >-
          The share of items on which `source` agrees with people, less that of `other_source`. NULL until the contract is
          met.
      - name: lower_bound
        data_type: double
        description: The lower end of its interval.
      - name: upper_bound
        data_type: double
        description: The upper end of its interval.
      - name: is_clear
        data_type: boolean
        description: Whether the interval leaves out 0.
      - name: items
        data_type: bigint
        description: The items that both have labelled or abstained on.
      - name: items_differing
        data_type: bigint
        description: Those of them on which the two differ.
      - name: labels_used
        data_type: bigint
        description: The sampled items on which they differ, and that people have resolved.
      - name: status
        data_type: string
        description: The contract's status in this period.
