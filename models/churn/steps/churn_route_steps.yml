models:
  - name: churn_change_windows
    description: >
      One row for each customer in a segment with activity. Changes are looked for from `first_week` to
      `last_week`. Routes use `first_route_week` to `last_present_week`, the last whole week in which they are
      known to have been a customer, and are fitted on those who are `is_learnt_from`.
  - name: churn_route_levels
    description: >
      One row for each measure and customer with 12 whole weeks. Each level is a weekly mean: `overall`;
      `baseline`, the best from their first week to any week before the last 12 (but over at least 8); `recent`,
      of the last 12, weighted 1 to 12; and `latest`, of the last two.
  - name: churn_signal_directions
    description: One row for each segment and measure; direction is 1 where a rise is bad, -1 a fall, 0 neither.
  - name: churn_unknown_ages
    description: Customers of an opening cohort who have no sign-up date, and so may be of any age.
  - name: churn_warnings
    description: One row for each customer, with their route, their changes in hindsight and their alarms.
  - name: churn_outlook
    description: >
      One row for each customer still at risk: their likely route, the share of its losses that were warned of
      and their median warning (0 if no more were warned than false alarms explain), whether an alarm stands
      now, and the day to which it dates the change.
  - name: churn_route_notes
    description: Why a segment has no routes or warning, or has them on a different basis.

unit_tests:
  - name: churn_route_levels_set_the_last_weeks_against_the_best_earlier_ones
    description: >
      Customer 1 starts well and fades. Customer 2's last week is active only because churn is inferred.
      Customer 3 has 11 weeks.
    model: churn_route_levels
    overrides:
      macros: {attrition.churn_measures: {active_days: active days}}
    given:
      - input: ref('attrition', 'customer_clock')
        rows: [{has_revenue: false}]
      - input: ref('attrition', 'churn_seasons')
        rows: []
      - input: ref('attrition', 'churn_change_windows')
        format: csv
        rows: |
          customer_key,is_inferred,first_route_week,last_present_week
          1,false,-41,-2
          2,true,-16,-1
          3,false,-11,-1
      - input: ref('attrition', 'churn_activity_weeks')
        format: csv
        rows: |
          customer_key,week,active_days
          1,-42,7
          1,-41,4
          1,-32,6
          1,-14,1
          1,-11,5
          1,-2,2
          1,-1,7
          2,-1,4
          3,-5,1
    expect:
      format: csv
      rows: |
        customer_key,overall,baseline,recent,latest
        1,0.45,1,0.5,1
        2,0.25,0,0,2

  - name: churn_signal_directions_pass_over_a_signal_that_no_lost_customer_has
    model: churn_signal_directions
    given:
      - input: ref('attrition', 'customer_clock')
        rows: [{has_revenue: false}]
      - input: ref('attrition', 'churn_change_windows')
        rows: [{segment: all}]
      - input: ref('attrition', 'churn_route_levels')
        format: csv
        rows: |
          segment,customer_key,is_lost,measure,overall,recent,latest
          all,1,true,active_days,2,1,1
          all,1,true,signal_1,0,0,0
    expect:
      rows: [{measure: active_days, direction: -1}]

  - name: churn_warnings_count_an_alarm_as_false_only_while_the_customer_stays
    description: >
      Customer 1 has an alarm that clears, and one raised 20 weeks before they churn. Customer 2 leaves early.
      Customer 3 is older than the data, and customer 4 may be.
    model: churn_warnings
    given:
      - input: ref('attrition', 'churn_customers')
        format: csv
        rows: |
          customer_key,standing,start_week,churn_week,is_latest
          1,churned,-61,-10,true
          2,churned,-22,-10,true
          3,at_risk,-200,,true
          4,churned,-22,-10,true
      - input: ref('attrition', 'churn_change_windows')
        format: csv
        rows: |
          customer_key,first_week,last_week,last_present_week
          1,-60,-11,-11
          2,-21,-11,-11
          3,-9,-1,-1
          4,-21,-11,-11
      - input: ref('attrition', 'churn_unknown_ages')
        rows: [{customer_key: 4}]
      - input: ref('attrition', 'churn_clusters')
        rows: [{customer_key: 1, route: Fading}]
      - input: ref('attrition', 'churn_detections')
        rows: [{customer_key: 1, onset_week: -35}]
      - input: ref('attrition', 'churn_alarms')
        format: csv
        rows: |
          customer_key,raised_week,last_week
          1,-50,-48
          1,-30,-11
          3,-2,-2
    expect:
      format: csv
      rows: |
        customer_key,route,hindsight_weeks,replay_weeks,safe_weeks,false_alarms,false_alarm_weeks
        1,Fading,25,20,30,2,10
        2,Early life,,,0,0,0
        3,Unclassified,,,0,0,0
        4,Unclassified,,,0,0,0
