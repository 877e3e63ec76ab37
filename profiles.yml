attrition:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('ATTRITION_DB', 'attrition.duckdb') }}"
      threads: 2
      settings:
        TimeZone: UTC
