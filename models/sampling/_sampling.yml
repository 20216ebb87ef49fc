version: 2

models:
  - name: labelcert_cache_cells
    description: Each frame's items, tallied by label, confidence band, segment and weight class.
    columns:
      - name: content_key
        data_type: string
        description: A digest of the frame's items and cuts.
      - name: label
        data_type: string
        description: The label as it was spelled, or empty text for an abstention or a skip.
      - name: band
        data_type: bigint
        description: The number of the frame's cuts that lie above the confidence.
      - name: segment
        data_type: string
        description: The item's segment.
      - name: weight_class
        data_type: bigint
        description: The number of powers of two, down from 2^62, that lie above the weight.
      - name: item_count
        data_type: bigint
        description: The number of items.
      - name: weight
        data_type: double
        description: The sum of the weights, or NULL where the contract has none.
      - name: lowest
        data_type: double
        description: The least confidence.
      - name: highest
        data_type: double
        description: The greatest confidence.
      - name: earlier_class
        data_type: bigint
        description: The items' earlier_answers, or -1 where they had none.

  - name: labelcert_cache_pool
    description: The first items of the order, for each set of cutoffs that has been used.
    columns:
      - name: pool_key
        data_type: string
        description: A digest of the frame and its cutoffs.
      - name: item_id
        data_type: string
        description: The item's id, as text.
      - name: label
        data_type: string
        description: The label as it was spelled, or empty text for an abstention or a skip.
      - name: band
        data_type: bigint
        description: The number of the frame's cuts that lie above the confidence.
      - name: segment
        data_type: string
        description: The item's segment.
      - name: weight_class
        data_type: bigint
        description: The number of powers of two, down from 2^62, that lie above the weight.
      - name: confidence
        data_type: double
        description: The machine's confidence, or NULL.
      - name: weight
        data_type: double
        description: The item's weight, or NULL where the contract has none.
      - name: random_number
        data_type: bigint
        description: >-
          The item's place in the order: the first 52 bits of md5(salt:item_id).
      - name: earlier_class
        data_type: bigint
        description: The items' earlier_answers, or -1 where they had none.

  - name: labelcert_int_pool
    description: The items that Python sees. Its size follows the budget and the answers, not the items.
    config:
      materialized: >-
        {{ 'table' if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: frame_id
        data_type: bigint
        description: The frame's id.
      - name: pool_key
        data_type: string
        description: A digest of the frame and its cutoffs.
      - name: item_id
        data_type: string
        description: The item's id, as text.
      - name: label
        data_type: string
        description: The label as it was spelled, or empty text for an abstention or a skip.
      - name: band
        data_type: bigint
        description: The number of the frame's cuts that lie above the confidence.
      - name: segment
        data_type: string
        description: The item's segment.
      - name: weight_class
        data_type: bigint
        description: The number of powers of two, down from 2^62, that lie above the weight.
      - name: confidence
        data_type: double
        description: The machine's confidence, or NULL.
      - name: weight
        data_type: double
        description: The item's weight, or NULL where the contract has none.
      - name: random_number
        data_type: bigint
        description: >-
          The item's place in the order: the first 52 bits of md5(salt:item_id).
      - name: earlier_class
        data_type: bigint
        description: The items' earlier_answers, or -1 where they had none.

  - name: labelcert_int_probabilities
    description: The sources' probabilities for the items that distributional contracts may sample.
    config:
      materialized: >-
        {{ 'table' if project_name == 'labelcert' or var('labelcert_predictions', none) is not none
        else 'labelcert_idle' }}
    columns:
      - name: task
        data_type: string
        description: The labelling task, or `default` where the predictions name none.
      - name: source
        data_type: string
        description: The machine labeller.
      - name: item_id
        data_type: string
        description: The item's id, as text.
      - name: label
        data_type: string
        description: The label as it was spelled, or empty text for an abstention or a skip.
      - name: probability
        data_type: double
        description: The source's probability for the label.
