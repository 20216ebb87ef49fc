name: language_model
profile: language_model

flags:
  require_ref_searches_node_package_before_root: true

vars:
  labelcert_predictions: "{{ ref('predictions') }}"
  labelcert_items: "{{ ref('quotes') }}"
  labelcert_human_labels: "{{ source('raw', 'answers') }}"
  labelcert_budget: 500
  labelcert_queue_size: 125
  labelcert_contracts:
    - {id: accuracy, kind: selective_risk, error: 0.1}
    - {id: rates, kind: ppi, sample_size: 200}
