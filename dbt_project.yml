name: labelcert
version: "0.5.0"
config-version: 2
require-dbt-version: [">=1.10.5", "<2.0.0"]

# Only used when this folder is the root project, which builds the demo.
profile: labelcert

model-paths: [models, python_models]
macro-paths: [macros]
seed-paths: [seeds]
test-paths: [tests/dbt]
clean-targets: [target, logs]

flags:
  require_generic_test_arguments_property: true

models:
  labelcert:
    +materialized: table
    +pre-hook: "{{ labelcert._open_ledgers() }}"  # adds no statement; it guards models that are selected alone
    +transient: false  # on Snowflake, so that the ledgers have a fail-safe period
    +copy_grants: true  # on Snowflake, so that a replaced table or view keeps its readers
    ledgers:
      +pre-hook: "{{ labelcert._check_recorded() }}"
    results:
      +materialized: labelcert_table
      +pre-hook: "{{ labelcert._check_recorded() }}"
