version: 2

models:
  - name: labelcert_int_decisions
    description: >-
      All that this build decides, in one table because the parts share one budget and one count of looks. `record` says
      what a row is, and the columns of the other records are NULL in it.
    columns:
      - name: record
        data_type: string
        description: >-
          `test`; `design`, for a stretch of the order that a test samples; `look`, `request` or `frozen threshold`, for
          a new row of a ledger; `open request`; `rule`; or `certificate`.
      - name: build_id
        data_type: string
        description: "{{ doc('labelcert_build_id') }}"
      - name: contract_id
        data_type: string
        description: The id that the contract had at the time.
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: period
        data_type: string
        description: "{{ doc('labelcert_period') }}"
      - name: source
        data_type: string
        description: The machine labeller. On the certificate of a cascade, all of them, separated by commas.
      - name: tier
        data_type: bigint
        description: "{{ doc('labelcert_tier') }}"
      - name: contract
        data_type: string
        description: "{{ doc('labelcert_contract') }}"
      - name: reading
        data_type: string
        description: "{{ doc('labelcert_reading') }}"
      - name: annotators_per_item
        data_type: bigint
        description: "{{ doc('labelcert_annotators_per_item') }}"
      - name: normal_quantile
        data_type: double
        description: The standard normal quantile for a two-sided interval at the contract's confidence.
      - name: status
        data_type: string
        description: "{{ doc('labelcert_status') }}"
      - name: is_purged
        data_type: boolean
        description: Whether the period's predictions are closed or gone.
      - name: frame_id
        data_type: bigint
        description: "{{ doc('labelcert_frame_id') }}"
      - name: items_in_frame
        data_type: bigint
        description: "{{ doc('labelcert_items_in_frame') }}"
      - name: look
        data_type: bigint
        description: "{{ doc('labelcert_look') }}"
      - name: level
        data_type: double
        description: "{{ doc('labelcert_level') }}"
      - name: sample_size
        data_type: bigint
        description: For a test, the most items that it may read. For a look, the size of a fixed sample, or 0.
      - name: anchor
        data_type: string
        description: "{{ doc('labelcert_anchor') }}"
      - name: previous
        data_type: string
        description: For a test, the previous certificate as it now stands, whose threshold it may find violated.
      - name: sample_key
        data_type: string
        description: A digest of the test's sample, against which the result models check labelcert_sample.
      - name: pool_key
        data_type: string
        description: "{{ doc('labelcert_pool_key') }}"
      - name: spelling
        data_type: string
        description: "{{ doc('labelcert_spelling') }}"
      - name: band
        data_type: bigint
        description: "{{ doc('labelcert_band') }}"
      - name: segment
        data_type: string
        description: "{{ doc('labelcert_segment') }}"
      - name: weight_class
        data_type: bigint
        description: "{{ doc('labelcert_weight_class') }}"
      - name: earlier_class
        data_type: bigint
        description: "{{ doc('labelcert_earlier_class') }}"
      - name: subgroup
        data_type: bigint
        description: "{{ doc('labelcert_subgroup') }}"
      - name: first_number
        data_type: bigint
        description: The least random number in the stretch.
      - name: last_number
        data_type: bigint
        description: The greatest random number in the stretch.
      - name: cell
        data_type: bigint
        description: "{{ doc('labelcert_cell') }}"
      - name: label
        data_type: string
        description: The label as results spell it.
      - name: stratum
        data_type: string
        description: "{{ doc('labelcert_stratum') }}"
      - name: stratum_items
        data_type: bigint
        description: The stratum's size, or 0 where the sample states its probabilities.
      - name: stated_probability
        data_type: double
        description: The inclusion probability of an external sample or a window, or NULL.
      - name: answer_state
        data_type: string
        description: "{{ doc('labelcert_answer_state') }}"
      - name: kind
        data_type: string
        description: "{{ doc('labelcert_kind') }}"
      - name: test_key
        data_type: string
        description: "{{ doc('labelcert_test_key') }}"
      - name: parent_key
        data_type: string
        description: "{{ doc('labelcert_parent_key') }}"
      - name: salt
        data_type: string
        description: "{{ doc('labelcert_salt') }}"
      - name: probabilities_key
        data_type: string
        description: "{{ doc('labelcert_probabilities_key') }}"
      - name: item_id
        data_type: string
        description: "{{ doc('labelcert_item_id') }}"
      - name: batch_number
        data_type: bigint
        description: "{{ doc('labelcert_batch_number') }}"
      - name: answers_wanted
        data_type: bigint
        description: "{{ doc('labelcert_answers_wanted') }}"
      - name: answers_before
        data_type: bigint
        description: "{{ doc('labelcert_answers_before') }}"
      - name: extra_answers
        data_type: bigint
        description: "{{ doc('labelcert_extra_answers') }}"
      - name: threshold
        data_type: double
        description: >-
          The least confidence that is kept, as in labelcert_int_rules, or on a certificate as in
          labelcert_certificates.
      - name: keeps_all
        data_type: boolean
        description: "{{ doc('labelcert_keeps_all') }}"
      - name: answers_needed
        data_type: bigint
        description: "{{ doc('labelcert_answers_needed') }}"
      - name: answered_by
        data_type: string
        description: "{{ doc('labelcert_answered_by') }}"
      - name: model_version
        data_type: string
        description: "{{ doc('labelcert_model_version') }}"
      - name: prompt_version
        data_type: string
        description: "{{ doc('labelcert_prompt_version') }}"
      - name: next_source
        data_type: string
        description: "{{ doc('labelcert_next_source') }}"
      - name: revision
        data_type: bigint
        description: "{{ doc('labelcert_revision') }}"
      - name: certificate_key
        data_type: string
        description: "{{ doc('labelcert_certificate_key') }}"
      - name: reason
        data_type: string
        description: "{{ doc('labelcert_reason') }}"
      - name: statement
        data_type: string
        description: "{{ doc('labelcert_statement') }}"
      - name: coverage
        data_type: double
        description: "{{ doc('labelcert_coverage') }}"
      - name: items_kept
        data_type: bigint
        description: "{{ doc('labelcert_items_kept') }}"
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
      - name: recorded_at
        data_type: timestamp
        description: "{{ doc('labelcert_recorded_at') }}"
      - name: items_known
        data_type: bigint
        description: "{{ doc('labelcert_items_known') }}"
      - name: is_latest
        data_type: boolean
        description: "{{ doc('labelcert_is_latest') }}"
      - name: age
        data_type: bigint
        description: "{{ doc('labelcert_age') }}"
      - name: first_period
        data_type: string
        description: "{{ doc('labelcert_first_period') }}"
      - name: items_in_window
        data_type: bigint
        description: "{{ doc('labelcert_items_in_window') }}"
      - name: parts
        data_type: string
        description: The period's parts, as JSON. A test has what it takes to find their cells, and a certificate their ids.
      - name: item_period
        data_type: string
        description: "{{ doc('labelcert_item_period') }}"
      - name: decision
        data_type: string
        description: "{{ doc('labelcert_rule_decision') }}"
      - name: design
        data_type: string
        description: "{{ doc('labelcert_design') }}"
      - name: summary
        data_type: string
        description: "{{ doc('labelcert_summary') }}"
      - name: sampled_below
        data_type: bigint
        description: "{{ doc('labelcert_sampled_below') }}"
      - name: tie_pieces
        data_type: bigint
        description: "{{ doc('labelcert_tie_pieces') }}"
      - name: weight
        data_type: double
        description: "{{ doc('labelcert_weight') }}"
      - name: stands_for_frame
        data_type: boolean
        description: Whether the test's sample stands for all the source's items.
