version: 2

models:
  - name: labelcert_int_cutoffs
    description: >-
      How far into the order the pool reaches: a row for each band, and one for each cell that needs more.
    columns:
      - name: frame_id
        data_type: bigint
        description: "{{ doc('labelcert_frame_id') }}"
      - name: pool_key
        data_type: string
        description: "{{ doc('labelcert_pool_key') }}"
      - name: band
        data_type: bigint
        description: "{{ doc('labelcert_band') }}"
      - name: spelling
        data_type: string
        description: The cell's machine label, or NULL on the band's row.
      - name: segment
        data_type: string
        description: The cell's segment.
      - name: weight_class
        data_type: bigint
        description: "{{ doc('labelcert_weight_class') }}"
      - name: cutoff
        data_type: bigint
        description: The pool holds the items whose random number lies below this.
      - name: earlier_class
        data_type: bigint
        description: "{{ doc('labelcert_earlier_class') }}"
      - name: subgroup
        data_type: bigint
        description: "{{ doc('labelcert_subgroup') }}"
