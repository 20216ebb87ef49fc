version: 2

models:
  - name: labelcert_escalations
    description: The items that the next source must label. A cascade's closed tier leaves them, or a rate samples them.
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
      - name: item_id
        data_type: string
        description: "{{ doc('labelcert_item_id') }}"
      - name: tier
        data_type: bigint
        description: The tier that gets the item, from 2.
      - name: source
        data_type: string
        description: The source that must label it.
      - name: is_labelled
        data_type: boolean
        description: Whether the predictions hold that label yet. The tier opens once they hold all.
