language_model:
  target: local
  outputs:
    local:
      type: duckdb
      path: reviews.duckdb
      keep_open: false
