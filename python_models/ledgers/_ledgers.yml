version: 2

models:
  - name: labelcert_ledger_looks
    description: Ledger. Each test that has read an answer, with the look that it spent.
    columns:
      - name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - name: period
        data_type: string
        description: The period, or `all` where the predictions have none.
      - name: kind
        data_type: string
        description: The kind of contract.
      - name: look
        data_type: bigint
        description: The look's number among those of this task, period and kind.
      - name: level
        data_type: double
        description: The chance of a false pass that the test may spend.
      - name: test_key
        data_type: string
        description: A digest of the frame and of the settings that bear on the test.
      - name: sample_size
        data_type: bigint
        description: The size of a fixed sample, or 0.
      - name: parent_key
        data_type: string
        description: For a later tier of a cascade, the test whose leftovers it gets.
      - name: contract_id
        data_type: string
        description: The id that the contract had at the time.
      - name: anchor
        data_type: string
        description: The earlier period's thresholds at which the test starts, as JSON.
      - name: salt
        data_type: string
        description: The text that is hashed with an item's id to give its random number.
      - name: source
        data_type: string
        description: The machine labeller.
      - name: probabilities_key
        data_type: string
        description: A digest of the probabilities that a distributional test read.

  - name: labelcert_ledger_requests
    description: Ledger. Every request that the queue has made.
    columns:
      - name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - name: period
        data_type: string
        description: The period, or `all` where the predictions have none.
      - name: item_id
        data_type: string
        description: The item's id, as text.
      - name: batch_number
        data_type: bigint
        description: Counts the builds that added requests for this task and period.
      - name: test_key
        data_type: string
        description: The test that asked.
      - name: answers_wanted
        data_type: bigint
        description: How many people must answer the item.
      - name: answers_before
        data_type: bigint
        description: How many had answered when it was asked for. Those cost no budget.
      - name: extra_answers
        data_type: bigint
        description: How many of the wanted answers are overlap.

  - name: labelcert_ledger_tiers
    description: Ledger. The frozen thresholds of cascade tiers.
    columns:
      - name: test_key
        data_type: string
        description: A digest of the frame and of the settings that bear on the test.
      - name: frame_id
        data_type: bigint
        description: The frame's id.
      - name: spelling
        data_type: string
        description: A label as it was spelled.
      - name: threshold
        data_type: double
        description: >-
          The least confidence that is kept: NULL keeps nothing, and -1e301 everything.
