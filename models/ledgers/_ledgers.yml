version: 2

models:
  - name: labelcert_ledger_looks
    description: Ledger. Each test that has read an answer, with the look that it spent.
    columns:
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: period
        data_type: string
        description: "{{ doc('labelcert_period') }}"
      - name: kind
        data_type: string
        description: "{{ doc('labelcert_kind') }}"
      - name: look
        data_type: bigint
        description: "{{ doc('labelcert_look') }}"
      - name: level
        data_type: double
        description: "{{ doc('labelcert_level') }}"
      - name: test_key
        data_type: string
        description: "{{ doc('labelcert_test_key') }}"
      - name: sample_size
        data_type: bigint
        description: The size of a fixed sample, or 0.
      - name: parent_key
        data_type: string
        description: "{{ doc('labelcert_parent_key') }}"
      - name: contract_id
        data_type: string
        description: The id that the contract had at the time.
      - name: anchor
        data_type: string
        description: "{{ doc('labelcert_anchor') }}"
      - name: salt
        data_type: string
        description: "{{ doc('labelcert_salt') }}"
      - name: source
        data_type: string
        description: "{{ doc('labelcert_source') }}"
      - name: probabilities_key
        data_type: string
        description: "{{ doc('labelcert_probabilities_key') }}"
      - name: design
        data_type: string
        description: "{{ doc('labelcert_design') }}"

  - name: labelcert_ledger_requests
    description: Ledger. Every request that the queue has made.
    columns:
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: period
        data_type: string
        description: "{{ doc('labelcert_period') }}"
      - name: item_id
        data_type: string
        description: "{{ doc('labelcert_item_id') }}"
      - name: batch_number
        data_type: bigint
        description: "{{ doc('labelcert_batch_number') }}"
      - name: test_key
        data_type: string
        description: The test that asked.
      - name: answers_wanted
        data_type: bigint
        description: "{{ doc('labelcert_answers_wanted') }}"
      - name: answers_before
        data_type: bigint
        description: "{{ doc('labelcert_answers_before') }}"
      - name: extra_answers
        data_type: bigint
        description: "{{ doc('labelcert_extra_answers') }}"
      - name: item_period
        data_type: string
        description: "{{ doc('labelcert_item_period') }}"

  - name: labelcert_ledger_tiers
    description: Ledger. What each closed tier hands on, by a cascade's thresholds or by a rate's list of items.
    columns:
      - name: test_key
        data_type: string
        description: "{{ doc('labelcert_test_key') }}"
      - name: frame_id
        data_type: bigint
        description: "{{ doc('labelcert_frame_id') }}"
      - name: spelling
        data_type: string
        description: "{{ doc('labelcert_spelling') }}"
      - name: threshold
        data_type: double
        description: >-
          The least confidence that is kept. NULL keeps nothing, unless keeps_all is true. In rows from before format 3,
          a value below -1e300 stands for keeps_all.
      - name: keeps_all
        data_type: boolean
        description: "{{ doc('labelcert_keeps_all') }}"
      - name: item_id
        data_type: string
        description: For a rate in two stages, an item that the second source must label. Such a row has no spelling.
      - name: segment
        data_type: string
        description: That item's segment.
      - name: weight
        data_type: double
        description: Its weight, over its chance of being sampled.

  - name: labelcert_certificate_history
    description: Ledger. A row for each state that a certificate has been in.
    columns:
      - name: certificate_key
        data_type: string
        description: "{{ doc('labelcert_certificate_key') }}"
      - name: contract_id
        data_type: string
        description: "{{ doc('labelcert_contract_id') }}"
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: period
        data_type: string
        description: "{{ doc('labelcert_period') }}"
      - name: kind
        data_type: string
        description: "{{ doc('labelcert_kind') }}"
      - name: source
        data_type: string
        description: The machine labeller, or those of a cascade separated by commas.
      - name: status
        data_type: string
        description: "{{ doc('labelcert_status') }}"
      - name: reason
        data_type: string
        description: "{{ doc('labelcert_reason') }}"
      - name: statement
        data_type: string
        description: "{{ doc('labelcert_statement') }}"
      - name: threshold
        data_type: double
        description: "{{ doc('labelcert_threshold') }}"
      - name: coverage
        data_type: double
        description: "{{ doc('labelcert_coverage') }}"
      - name: items_kept
        data_type: bigint
        description: "{{ doc('labelcert_items_kept') }}"
      - name: items_in_frame
        data_type: bigint
        description: "{{ doc('labelcert_items_in_frame') }}"
      - name: items_outside_frame
        data_type: bigint
        description: "{{ doc('labelcert_items_outside_frame') }}"
      - name: labels_used
        data_type: bigint
        description: "{{ doc('labelcert_labels_used') }}"
      - name: labels_needed
        data_type: bigint
        description: "{{ doc('labelcert_labels_needed') }}"
      - name: error
        data_type: double
        description: "{{ doc('labelcert_error') }}"
      - name: confidence
        data_type: double
        description: The contract's confidence.
      - name: method
        data_type: string
        description: "{{ doc('labelcert_method') }}"
      - name: look
        data_type: bigint
        description: Which chance to pass this is, among those of its task, period and kind.
      - name: level
        data_type: double
        description: The chance of a false pass that this look spends. For a rate it is 1 - confidence.
      - name: model_version
        data_type: string
        description: The model version of the frozen labels.
      - name: prompt_version
        data_type: string
        description: The prompt version of the frozen labels.
      - name: revision
        data_type: bigint
        description: "{{ doc('labelcert_revision') }}"
      - name: recorded_at
        data_type: timestamp
        description: "{{ doc('labelcert_recorded_at') }}"
      - name: items_known
        data_type: bigint
        description: "{{ doc('labelcert_items_known') }}"
      - name: first_period
        data_type: string
        description: "{{ doc('labelcert_first_period') }}"
      - name: items_in_window
        data_type: bigint
        description: "{{ doc('labelcert_items_in_window') }}"
      - name: parts
        data_type: string
        description: "{{ doc('labelcert_parts') }}"
      - name: summary
        data_type: string
        description: "{{ doc('labelcert_summary') }}"
