version: 2

models:
  - name: labelcert_distributional
    description: >-
      The Jensen-Shannon distance (base 2, from 0 to 1) between the model's distribution and the shares of people's
      answers, one row per distributional contract, period and annotator group. Distances are NULL, and groups are not
      listed, until the sample is complete. They depend on the answers per item, so compare only rows with about the
      same number.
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
      - name: annotator_group
        data_type: string
        description: >-
          `all` for the row that decides the contract, or a group of annotators. A group that is itself named all
          appears as `all (group)`.
      - name: mean_distance
        data_type: double
        description: The mean distance on the measured items.
      - name: lower_bound
        data_type: double
        description: A one-sided bound at the look's level. For `all`, a short item counts as distance 0.
      - name: upper_bound
        data_type: double
        description: >-
          A one-sided bound at the look's level. For `all`, a missing answer counts as a label to which the model gave
          no probability.
      - name: split_half_ceiling
        data_type: double
        description: >-
          The mean distance between two random halves of an item's answers, or NULL if no item has two. Context only: a
          model that always says 50/50 can beat it.
      - name: short_items
        data_type: bigint
        description: For `all`, the sampled items with fewer than `annotators_per_item` answers.
      - name: max_distance
        data_type: double
        description: The contract is met when the upper bound for `all` is at most this.
      - name: measured_items
        data_type: bigint
        description: Sampled items with three answers or more, or for a group with at least one of the group's.
      - name: answers_per_item
        data_type: double
        description: The mean number of answers on the measured items.
