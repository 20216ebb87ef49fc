# The demo's warehouse. A project that installs the package uses its own profile.
labelcert:
  target: demo
  outputs:
    demo:
      type: duckdb
      path: demo.duckdb
