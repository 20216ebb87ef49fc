version: 2

models:
  - name: labelcert_cache_cells
    description: Each frame's items, tallied by label, confidence band, segment and weight class.
    columns:
      - name: content_key
        data_type: string
        description: "{{ doc('labelcert_content_key') }}"
      - name: label
        data_type: string
        description: "{{ doc('labelcert_label') }}"
      - name: band
        data_type: bigint
        description: "{{ doc('labelcert_band') }}"
      - name: segment
        data_type: string
        description: "{{ doc('labelcert_segment') }}"
      - name: weight_class
        data_type: bigint
        description: "{{ doc('labelcert_weight_class') }}"
      - name: item_count
        data_type: bigint
        description: "{{ doc('labelcert_item_count') }}"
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
        description: "{{ doc('labelcert_earlier_class') }}"
      - name: subgroup
        data_type: bigint
        description: "{{ doc('labelcert_subgroup') }}"

  - name: labelcert_cache_pool
    description: The first items of the order, for each set of cutoffs that has been used.
    columns:
      - name: pool_key
        data_type: string
        description: "{{ doc('labelcert_pool_key') }}"
      - name: item_id
        data_type: string
        description: "{{ doc('labelcert_item_id') }}"
      - name: label
        data_type: string
        description: "{{ doc('labelcert_label') }}"
      - name: band
        data_type: bigint
        description: "{{ doc('labelcert_band') }}"
      - name: segment
        data_type: string
        description: "{{ doc('labelcert_segment') }}"
      - name: weight_class
        data_type: bigint
        description: "{{ doc('labelcert_weight_class') }}"
      - name: confidence
        data_type: double
        description: "{{ doc('labelcert_confidence') }}"
      - name: weight
        data_type: double
        description: "{{ doc('labelcert_weight') }}"
      - name: random_number
        data_type: bigint
        description: "{{ doc('labelcert_random_number') }}"
      - name: earlier_class
        data_type: bigint
        description: "{{ doc('labelcert_earlier_class') }}"
      - name: subgroup
        data_type: bigint
        description: "{{ doc('labelcert_subgroup') }}"
