models:
  - name: audit__perfect_records
    description: >
      Models that have never missed, against the number that chance alone would give. One row for
      each band of sample size that has a model.
    data_tests:
      - attrition.sound:
          name: audit__perfect_records_is_sound
          arguments: {grain: [band]}
    columns:
      - {name: band, data_type: string, description: "`under_5` or `5_or_more` graded predictions."}
      - {name: models, data_type: bigint, description: "Models in the band, each with at least one."}
      - name: expected_perfect
        data_type: double
        description: >
          The sum over them of p to the power n, where p is the pool's share of full hits.
      - {name: observed_perfect, data_type: bigint, description: Those whose every prediction was a full hit.}
