version: 2

models:
  - name: labelcert_sample
    description: One row for each contract and sampled item. It shows the machine's label, so keep it from annotators.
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
      - name: item_id
        data_type: string
        description: The item's id, as text.
      - name: stratum
        data_type: string
        description: The part of the frame that the item was drawn from.
      - name: inclusion_probability
        data_type: double
        description: The stratum's sample size over its size.
      - name: machine_label
        data_type: string
        description: The machine's label, or NULL for an abstention.
      - name: human_label
        data_type: string
        description: The reference label, or NULL while the item is unresolved.
