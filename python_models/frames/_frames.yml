version: 2

models:
  - name: labelcert_int_plan
    description: Each test of a contract on a period and tier, with a row for each part of the frame that serves it.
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
      - name: model_version
        data_type: string
        description: "{{ doc('labelcert_model_version') }}"
      - name: prompt_version
        data_type: string
        description: "{{ doc('labelcert_prompt_version') }}"
      - name: tier
        data_type: bigint
        description: "{{ doc('labelcert_tier') }}"
      - name: reading
        data_type: string
        description: "{{ doc('labelcert_reading') }}"
      - name: annotators_per_item
        data_type: bigint
        description: "{{ doc('labelcert_annotators_per_item') }}"
      - name: is_external
        data_type: boolean
        description: >-
          Whether the contract has `sample: external`.
      - name: contract
        data_type: string
        description: "{{ doc('labelcert_contract') }}"
      - name: attributes
        data_type: string
        description: "{{ doc('labelcert_attributes') }}"
      - name: frame_id
        data_type: bigint
        description: "{{ doc('labelcert_frame_id') }}"
      - name: salt
        data_type: string
        description: "{{ doc('labelcert_salt') }}"
      - name: outgrown_loads
        data_type: bigint
        description: "{{ doc('labelcert_outgrown_loads') }}"
      - name: loads_before
        data_type: bigint
        description: "{{ doc('labelcert_loads_before') }}"
      - name: is_new
        data_type: boolean
        description: Whether the part is still to be frozen.
      - name: is_purged
        data_type: boolean
        description: Whether the period's predictions are closed or gone.
      - name: is_filling
        data_type: boolean
        description: Whether this is the newest period, which is not frozen yet.
      - name: parent_key
        data_type: string
        description: "{{ doc('labelcert_parent_key') }}"
      - name: test_key
        data_type: string
        description: "{{ doc('labelcert_test_key') }}"
      - name: sample_size
        data_type: bigint
        description: The most items that the test may read.
      - name: items_outside
        data_type: bigint
        description: Items of this period that the test does not cover.
      - name: stale_reason
        data_type: string
        description: Why the contract is stale, if it is.
      - name: waiting_reason
        data_type: string
        description: Why there is no frame, if there is none.
      - name: left_out
        data_type: string
        description: "{{ doc('labelcert_left_out') }}"
      - name: aliases
        data_type: string
        description: "{{ doc('labelcert_aliases') }}"
      - name: is_reused
        data_type: boolean
        description: "{{ doc('labelcert_is_reused') }}"
      - name: donor_id
        data_type: bigint
        description: For a new part, the earlier one whose order it keeps.
      - name: is_after_newest
        data_type: boolean
        description: Whether the period lies in the future, or has gone and is later than all that remain.
      - name: is_holding_answers
        data_type: boolean
        description: Whether no new answer is read, since an external sample holds an unknown label.
      - name: note
        data_type: string
        description: What is amiss with the answers, if anything.
      - name: assumptions
        data_type: string
        description: The user's choices that the statement must disclose.
      - name: labels
        data_type: string
        description: "{{ doc('labelcert_labels') }}"
      - name: keeps_labels
        data_type: boolean
        description: Whether the contract certifies a threshold, above which machine labels are kept.
      - name: reads_single_answers
        data_type: boolean
        description: Whether the test reads each annotator's answer, and not only the reference label.
      - name: build_id
        data_type: string
        description: "{{ doc('labelcert_build_id') }}"
      - name: purpose
        data_type: string
        description: >-
          A `test`; the `standing` test of a frame before it grew; or a part that only a later `window` reads.
      - name: is_one_of_versions
        data_type: boolean
        description: Whether the contract has a test for each of several versions in this period.
      - name: parts
        data_type: string
        description: On a test's first row, all its parts, as JSON.
      - name: window_parts
        data_type: string
        description: On that row, the ids of the parts of earlier periods that it reads, as JSON.
      - name: first_part
        data_type: bigint
        description: "{{ doc('labelcert_first_part') }}"
      - name: top_up
        data_type: bigint
        description: "{{ doc('labelcert_top_up') }}"
      - name: unspent
        data_type: bigint
        description: "{{ doc('labelcert_unspent') }}"
      - name: budget
        data_type: bigint
        description: The period's budget, with its top-ups.
      - name: budget_part
        data_type: bigint
        description: The test's part of the budget, in items, for which a new look plans.
      - name: vote_labels
        data_type: string
        description: "{{ doc('labelcert_vote_labels') }}"
      - name: learned
        data_type: string
        description: "{{ doc('labelcert_learned') }}"
      - name: drawn_from
        data_type: bigint
        description: "{{ doc('labelcert_drawn_from') }}"
      - name: rivals
        data_type: string
        description: "{{ doc('labelcert_rivals') }}"

  - name: labelcert_ledger_frames
    description: Ledger. One record for each part of a frame, written once all its items are.
    columns:
      - name: frame_id
        data_type: bigint
        description: "{{ doc('labelcert_frame_id') }}"
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: period
        data_type: string
        description: "{{ doc('labelcert_period') }}"
      - name: source
        data_type: string
        description: "{{ doc('labelcert_source') }}"
      - name: model_version
        data_type: string
        description: "{{ doc('labelcert_model_version') }}"
      - name: prompt_version
        data_type: string
        description: "{{ doc('labelcert_prompt_version') }}"
      - name: reading
        data_type: string
        description: "{{ doc('labelcert_reading') }}"
      - name: seed
        data_type: string
        description: The value of labelcert_seed.
      - name: attributes
        data_type: string
        description: "{{ doc('labelcert_attributes') }}"
      - name: tier
        data_type: bigint
        description: "{{ doc('labelcert_tier') }}"
      - name: parent_key
        data_type: string
        description: "{{ doc('labelcert_parent_key') }}"
      - name: salt
        data_type: string
        description: "{{ doc('labelcert_salt') }}"
      - name: outgrown_loads
        data_type: bigint
        description: "{{ doc('labelcert_outgrown_loads') }}"
      - name: loads_before
        data_type: bigint
        description: "{{ doc('labelcert_loads_before') }}"
      - name: freeze_number
        data_type: bigint
        description: Counts the builds that froze frames.
      - name: item_count
        data_type: bigint
        description: "{{ doc('labelcert_item_count') }}"
      - name: fingerprint
        data_type: bigint
        description: "{{ doc('labelcert_fingerprint') }}"
      - name: cuts
        data_type: string
        description: "{{ doc('labelcert_cuts') }}"
      - name: content_key
        data_type: string
        description: "{{ doc('labelcert_content_key') }}"
      - name: left_out
        data_type: string
        description: "{{ doc('labelcert_left_out') }}"
      - name: aliases
        data_type: string
        description: "{{ doc('labelcert_aliases') }}"
      - name: is_reused
        data_type: boolean
        description: "{{ doc('labelcert_is_reused') }}"
      - name: labels
        data_type: string
        description: "{{ doc('labelcert_labels') }}"
      - name: first_part
        data_type: bigint
        description: "{{ doc('labelcert_first_part') }}"
      - name: top_up
        data_type: bigint
        description: "{{ doc('labelcert_top_up') }}"
      - name: unspent
        data_type: bigint
        description: "{{ doc('labelcert_unspent') }}"
      - name: vote_labels
        data_type: string
        description: "{{ doc('labelcert_vote_labels') }}"
      - name: learned
        data_type: string
        description: "{{ doc('labelcert_learned') }}"
      - name: drawn_from
        data_type: bigint
        description: "{{ doc('labelcert_drawn_from') }}"
      - name: ties
        data_type: string
        description: In a frame that splits ties, the confidences that many items share, as JSON.
      - name: rivals
        data_type: string
        description: "{{ doc('labelcert_rivals') }}"
