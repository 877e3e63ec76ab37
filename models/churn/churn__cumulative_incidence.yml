models:
  - name: churn__cumulative_incidence
    description: >
      One row for each segment, churn reason and week of tenure, with the reasons as competing risks. Empty
      where no reason for leaving is known.
    data_tests:
      - attrition.sound:
          name: churn__cumulative_incidence_is_sound
          arguments:
            grain: [segment, churn_reason, tenure_weeks]
            conditions:
              - churned <= at_risk
              - cumulative_incidence between 0 and 1
    columns:
      - name: segment
        data_type: string
        description: "{{ doc('attrition', 'segment') }}"
      - name: churn_reason
        data_type: string
        description: One of the 12 commonest reasons, `(other)` or `(not given)`.
      - name: tenure_weeks
        data_type: integer
        description: The week of tenure, from 1.
      - name: at_risk
        data_type: bigint
        description: Customers under observation in that week, the same for every reason.
      - name: churned
        data_type: bigint
        description: Those who left in that week for this reason.
      - name: cumulative_incidence
        data_type: double
        description: >
          The chance of having left for this reason by the end of that week. The reasons add up to the chance of
          having left.

unit_tests:
  - name: churn_reasons_compete
    description: Four are at risk in week 1. In week 2 one has left, one is censored and one enters late.
    model: churn__cumulative_incidence
    given:
      - input: ref('attrition', 'churn_spells')
        format: csv
        rows: |
          segment,start_week,entry_week,churn_week,churn_reason
          a,-5,-5,-5,price
          a,-5,-5,-4,
          a,-1,-1,,
          a,-2,-2,,
          a,-2,-1,,
          b,-2,-2,-1,
    expect:
      format: csv
      rows: |
        churn_reason,tenure_weeks,at_risk,churned,cumulative_incidence
        price,1,4,1,0.25
        price,2,3,0,0.25
        (not given),1,4,0,0
        (not given),2,3,1,0.25
