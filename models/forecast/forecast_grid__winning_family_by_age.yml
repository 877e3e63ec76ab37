models:
  - name: forecast_grid__winning_family_by_age
    description: >
      One row for each segment, metric, age band and family: at how many horizons the family held
      the best specification, in hindsight.
    data_tests:
      - attrition.sound:
          name: forecast_grid__winning_family_by_age_is_sound
          arguments: {grain: [segment, metric, first_age, family]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: metric, data_type: string, description: "{{ doc('attrition', 'forecast_metric') }}"}
      - name: age_band
        data_type: string
        description: The cohorts' ages at the origin, as a label.
      - {name: first_age, data_type: integer, description: The youngest age in the band.}
      - {name: last_age, data_type: integer, description: The oldest; null for the last band.}
      - name: family
        data_type: string
        description: >
          `prior_level`, `prior_survival`, `prior_decay`, `own_exponential`, `own_power` or `blend`.
      - name: wins
        data_type: integer
        description: Horizons won. Those at which all tie are left out.
      - {name: share_of_wins, data_type: double, description: Its share of the band's wins.}
