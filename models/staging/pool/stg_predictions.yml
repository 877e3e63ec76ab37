models:
  - name: stg_predictions
    description: >
      One row for each prediction, at every date, since the invariants read everything. Identical
      rows count once (`copies` says how many were read); rows that disagree stop the build,
      unless they come after `attrition_as_of`.
