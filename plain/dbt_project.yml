# The package for a project that labelcert runs beside. `labelcert init` adds the result tables as sources, and the
# macros of the full package that need no Python. A macro in this folder takes the place of one of those.
name: labelcert
config-version: 2
require-dbt-version: [">=1.10.5", "<3.0.0"]
