version: 2

models:
  - name: labelcert_int_results
    description: All the statistics of this build, packed for the tables that publish them.
    columns:
      - name: table_name
        data_type: string
        description: The table that the rows are for.
      - name: part
        data_type: bigint
        description: The index of the part's first row.
      - name: rows_json
        data_type: string
        description: Up to 500 rows, as JSON.
