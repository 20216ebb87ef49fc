name: language_model
profile: language_model

vars:
  labelcert_predictions: "{{ ref('predictions') }}"
  labelcert_human_labels: "{{ source('raw', 'answers') }}"
  labelcert_budget: 500
  labelcert_queue_size: 125
  labelcert_contracts:
    - {id: accuracy, kind: selective_risk, error: 0.1}
    - {id: rates, kind: ppi, sample_size: 200}
