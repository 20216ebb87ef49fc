version: 2

models:
  - name: labelcert_int_cutoffs
    description: >-
      How far into the order the pool reaches: a row for each band, and one for each cell that needs more.
    columns:
      - name: frame_id
        data_type: bigint
        description: The frame's id.
      - name: pool_key
        data_type: string
        description: A digest of the frame and its cutoffs.
      - name: band
        data_type: bigint
        description: The number of the frame's cuts that lie above the confidence.
      - name: spelling
        data_type: string
        description: The cell's machine label, or NULL on the band's row.
      - name: segment
        data_type: string
        description: The cell's segment.
      - name: weight_class
        data_type: bigint
        description: The number of powers of two, down from 2^62, that lie above the weight.
      - name: cutoff
        data_type: bigint
        description: The pool holds the items whose random number lies below this.
      - name: earlier_class
        data_type: bigint
        description: The items' earlier_answers, or -1 where they had none.
