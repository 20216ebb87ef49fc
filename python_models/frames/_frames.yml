version: 2

models:
  - name: labelcert_int_plan
    description: Each contract, period and tier, with the frame that serves it.
    columns:
      - name: contract_id
        data_type: string
        description: The contract's id.
      - name: kind
        data_type: string
        description: The kind of contract.
      - name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - name: period
        data_type: string
        description: The period, or `all` where the predictions have none.
      - name: source
        data_type: string
        description: The machine labeller.
      - name: model_version
        data_type: string
        description: The source's model version, or empty text.
      - name: prompt_version
        data_type: string
        description: The source's prompt version, or empty text.
      - name: tier
        data_type: bigint
        description: The source's place in a cascade, from 1.
      - name: reading
        data_type: string
        description: The contract's `frame` value. Each value reads the answers afresh.
      - name: annotators_per_item
        data_type: bigint
        description: How many first answers make a reference label.
      - name: is_external
        data_type: boolean
        description: >-
          Whether the contract has `sample: external`.
      - name: contract
        data_type: string
        description: The contract's settings, as JSON.
      - name: attributes
        data_type: string
        description: JSON that names the columns of the items table that are frozen with the frame.
      - name: frame_id
        data_type: bigint
        description: The frame's id.
      - name: salt
        data_type: string
        description: The text that is hashed with an item's id to give its random number.
      - name: outgrown_loads
        data_type: bigint
        description: Loads up to this one were read before the frame had all its items.
      - name: loads_before
        data_type: bigint
        description: Loads up to this one were read under other labels, and are no evidence as an external sample.
      - name: is_new
        data_type: boolean
        description: Whether the frame is still to be frozen.
      - name: is_purged
        data_type: boolean
        description: Whether the period's predictions are closed or gone.
      - name: is_filling
        data_type: boolean
        description: Whether this is the newest period, which is not frozen yet.
      - name: parent_key
        data_type: string
        description: For a later tier of a cascade, the test whose leftovers it gets.
      - name: test_key
        data_type: string
        description: A digest of the frame and of the settings that bear on the test.
      - name: sample_size
        data_type: bigint
        description: The most items that the test may read.
      - name: items_outside
        data_type: bigint
        description: Items of this period that are not in the frame.
      - name: stale_reason
        data_type: string
        description: Why the contract is stale, if it is.
      - name: waiting_reason
        data_type: string
        description: Why there is no frame, if there is none.
      - name: left_out
        data_type: string
        description: A digest of each annotator who was left out when the frame was frozen, as JSON.
      - name: aliases
        data_type: string
        description: The task's aliases when the frame was frozen, as JSON.
      - name: is_reused
        data_type: boolean
        description: Whether the frame has an earlier order only because of `reuse_sample`.
      - name: donor_id
        data_type: bigint
        description: For a new frame, the earlier one whose order it keeps.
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
        description: A digest of each label that the source gave to three items or more, as JSON.

  - name: labelcert_ledger_frames
    description: Ledger. One record for each frame, written once all its items are.
    columns:
      - name: frame_id
        data_type: bigint
        description: The frame's id.
      - name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - name: period
        data_type: string
        description: The period, or `all` where the predictions have none.
      - name: source
        data_type: string
        description: The machine labeller.
      - name: model_version
        data_type: string
        description: The source's model version, or empty text.
      - name: prompt_version
        data_type: string
        description: The source's prompt version, or empty text.
      - name: reading
        data_type: string
        description: The contract's `frame` value. Each value reads the answers afresh.
      - name: seed
        data_type: string
        description: The value of labelcert_seed.
      - name: attributes
        data_type: string
        description: JSON that names the columns of the items table that are frozen with the frame.
      - name: tier
        data_type: bigint
        description: The source's place in a cascade, from 1.
      - name: parent_key
        data_type: string
        description: For a later tier of a cascade, the test whose leftovers it gets.
      - name: salt
        data_type: string
        description: The text that is hashed with an item's id to give its random number.
      - name: outgrown_loads
        data_type: bigint
        description: Loads up to this one were read before the frame had all its items.
      - name: loads_before
        data_type: bigint
        description: Loads up to this one were read under other labels, and are no evidence as an external sample.
      - name: freeze_number
        data_type: bigint
        description: Counts the builds that froze frames.
      - name: item_count
        data_type: bigint
        description: The number of items.
      - name: fingerprint
        data_type: bigint
        description: A sum of the engine's own hashes, which changes when a prediction does.
      - name: cuts
        data_type: string
        description: The confidences that bound the bands and serve as thresholds, as JSON.
      - name: content_key
        data_type: string
        description: A digest of the frame's items and cuts.
      - name: left_out
        data_type: string
        description: A digest of each annotator who was left out when the frame was frozen, as JSON.
      - name: aliases
        data_type: string
        description: The task's aliases when the frame was frozen, as JSON.
      - name: is_reused
        data_type: boolean
        description: Whether the frame has an earlier order only because of `reuse_sample`.
      - name: labels
        data_type: string
        description: A digest of each label that the source gave to three items or more, as JSON.
