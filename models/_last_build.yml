version: 2

sources:
  - name: labelcert_last_build
    description: >-
      The package's ledgers as the last build left them. Each is also a model, which adds this build's rows. The models
      that come before it read it through this source, which keeps the DAG free of cycles. They find it under its
      model's schema and alias, and take it as empty before the first build.
    schema: "{{ target.schema }}"
    tables:
      - name: labelcert_ledger_frame_items
      - name: labelcert_ledger_frames
      - name: labelcert_ledger_answers
      - name: labelcert_ledger_looks
      - name: labelcert_ledger_requests
      - name: labelcert_ledger_tiers
      - name: labelcert_certificate_history
