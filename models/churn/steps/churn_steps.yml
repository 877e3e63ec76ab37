models:
  - name: churn_lives
    description: One row for each customer, and for each time that a subscriber came back, with its start and end.
  - name: churn_activity
    description: The rows that show behaviour, which a subscriber's bills do not.
  - name: hazard_attributes
    description: The attributes, with each subscriber's first plan and billing interval.
  - name: churn_segments
    description: One row for each segment, with whether its churn is inferred.
  - name: churn_spells
    description: >
      One row for each customer, with an integer key and their dates as weeks. Week -1 ends on the as-of date.
      `entry_week` is their first week at risk, which is delayed for customers older than the activity data.
  - name: churn_activity_weeks
    description: One row for each customer and week that has any activity or refund.
  - name: churn_lapse_rules
    description: >
      With no churned_at, one row for each segment and peer group whose returns are seen to dry up, as known
      today, 4 weeks ago and 13 weeks ago.
  - name: churn_customers
    description: One row for each customer, with their state and standing on the as-of date.
  - name: churn_sample
    description: >
      One row for each customer, with their place in a fixed random order. The models learn from the first of
      them, up to attrition_churn_sample_weeks in each segment.
  - name: churn_scoring_sample
    description: >
      churn_sample for the risk models. Customers of segments with few losses appear again under a shared segment,
      with some of everyone else, and are scored there.
  - name: churn_seasons
    description: >
      One row for each segment and week. `activity_level` is how active settled customers were against their own
      habits, and `order_size_level` how large orders were, where 1 is ordinary for the year before.
  - name: churn_customer_weeks
    description: >
      One row for each customer and week at risk, within the history window, in segments with activity. Covariates
      use earlier weeks only. Week 0 is the row to score. The event is churn, or activity when churn is inferred.
      `is_lapsed` goes by today's rules and `was_lapsed` by those of 13 weeks ago. Every later column is a covariate.
      Customers outside the sample have only weeks 0 and -4, and only where a risk model scores them.
  - name: churn_customer_spans
    description: The same intervals for segments with no activity, cut at landmarks instead of every week.
  - name: churn_notes
    description: What the churn models could not estimate, or estimated on a different basis.

unit_tests:
  - name: churn_spells_delay_entry_for_customers_older_than_the_data
    model: churn_spells
    given:
      - input: ref('attrition', 'customer_clock')
        rows: [{as_of: 2024-03-31, has_churned_at: true}]
      - input: ref('attrition', 'churn_activity')
        rows: [{segment: a, occurred_on: 2024-01-22}]
      - input: ref('attrition', 'churn_lives')
        format: csv
        rows: |
          segment,customer_id,started_on,churned_on,has_churned
          a,last_week,2024-03-25,2024-03-31,true
          a,older,2024-01-01,2024-03-24,true
          b,no_activity,2024-01-01,,false
    expect:
      format: csv
      rows: |
        customer_id,start_week,first_seen_week,entry_week,churn_week
        last_week,-1,-1,-1,-1
        older,-13,-10,-6,-2
        no_activity,-13,-13,-13,

  - name: churn_covariates_use_only_earlier_weeks
    description: >
      Customer 1 is active every second week, then stops. Customer 2 joins and leaves in one week. Customer 3 is
      outside the sample.
    model: churn_customer_weeks
    given:
      - input: ref('attrition', 'settings')
        rows: [{churn_history_weeks: 52}]
      - input: ref('attrition', 'churn_sample')
        rows:
          - {customer_key: 1, is_sampled: true}
          - {customer_key: 2, is_sampled: true}
          - {customer_key: 3, is_sampled: false}
      - input: ref('attrition', 'churn_lapse_rules')
        rows: []
      - input: ref('attrition', 'churn_customers')
        format: csv
        rows: |
          customer_key,segment_has_activity,is_inferred,is_subscription,start_week,first_seen_week,entry_week,churn_week
          1,true,false,false,-18,-18,-16,-13
          2,true,false,false,-1,-1,-1,-1
          3,true,false,false,-40,-40,-40,
      - input: ref('attrition', 'churn_activity_weeks')
        format: csv
        rows: |
          customer_key,week,active_days,has_order,spend,refunds
          1,-18,1,1,30,0
          1,-16,2,1,30,0
          1,-13,1,1,900,0
          3,-40,1,1,30,0
          3,-30,1,1,30,0
    expect:
      format: csv
      rows: |
        customer_key,week,tenure_start,event_week,silent_weeks,silence_in_usual_gaps,spend_mean_8w
        1,-16,2,-13,1,0,15
        1,-15,3,-13,0,0,20
        1,-14,4,-13,1,0.5,15
        1,-13,5,-13,2,1,12
        2,-1,0,-1,0,0,0
        3,-4,36,,25,2.5,0
        3,0,40,,29,2.9,0

  - name: churn_spans_cover_each_spell_once
    model: churn_customer_spans
    given:
      - input: ref('attrition', 'settings')
        rows: [{churn_history_weeks: 26}]
      - input: ref('attrition', 'churn_sample')
        format: csv
        rows: |
          customer_key,is_sampled
          1,true
          2,true
          3,true
          4,false
      - input: ref('attrition', 'churn_spells')
        format: csv
        rows: |
          customer_key,segment_has_activity,is_inferred,start_week,churn_week
          1,false,false,-100,-13
          2,false,false,-5,
          3,false,false,-50,-50
          4,false,false,-30,
    expect:
      format: csv
      rows: |
        customer_key,week,tenure_start,tenure_stop,event_week
        1,-100,0,74,-13
        1,-26,74,87,-13
        1,-13,87,88,-13
        2,-5,0,5,
        2,0,5,6,
        3,-50,0,1,-50
        4,-4,26,31,
        4,0,30,31,

  - name: churn_customers_get_a_standing_and_their_net_revenue
    model: churn_customers
    given:
      - input: ref('attrition', 'customer_clock')
        rows: [{has_revenue: true}]
      - input: ref('attrition', 'subscriber_outlook')
        rows: []
      - input: ref('attrition', 'customer_states')
        rows: [{customer_key: 1, origin: 0, state: lapsed}, {customer_key: 2, origin: 0, state: overdue}]
      - input: ref('attrition', 'churn_spells')
        format: csv
        rows: |
          customer_key,segment,segment_has_activity,is_inferred,first_seen_week,is_subscription
          1,a,true,true,-26,false
          2,a,true,true,-52,false
          3,a,true,true,-1,false
          4,a,true,true,-25,false
      - input: ref('attrition', 'churn_activity_weeks')
        format: csv
        rows: |
          customer_key,week,active_days,spend,refunds
          1,-26,1,100,0
          1,-2,0,0,20
          2,-52,1,100,0
          2,-40,1,100,0
          3,-1,1,100,0
          4,-25,1,10,30
    expect:
      format: csv
      rows: |
        customer_key,silent_weeks,standing,lifetime_revenue
        1,25,lapsed,80
        2,39,at_risk,200
        3,0,at_risk,100
        4,24,at_risk,-20

  - name: churn_lapse_waits_until_returns_have_dried_up
    description: Of 80 newcomers, half return once after 20 silent weeks. Nobody returns twice.
    model: churn_lapse_rules
    given:
      - input: ref('attrition', 'customer_clock')
        rows: [{has_churned_at: false}]
      - input: ref('attrition', 'settings')
        rows: [{churn_history_weeks: 52}]
      - input: ref('attrition', 'churn_spells')
        format: sql
        rows: |
          select id as customer_key, 'a' as segment, -60 as first_seen_week,
              true as is_inferred, true as segment_has_activity, false as has_sign_up
          from range(80) as ids (id)
      - input: ref('attrition', 'churn_activity_weeks')
        format: sql
        rows: |
          select id as customer_key, -60 as week, 1 as active_days from range(80) as ids (id)
          union all
          select id, -39, 1 from range(40) as ids (id)
    expect:
      rows:
        - {known_at_week: 0, peer_group: 1 active week, lapsed_after_weeks: 21, return_rate: 0}
        - {known_at_week: 0, peer_group: 2 to 4 active weeks, lapsed_after_weeks: 13, return_rate: 0}
        - {known_at_week: -4, peer_group: 1 active week, lapsed_after_weeks: 21, return_rate: 0}
        - {known_at_week: -4, peer_group: 2 to 4 active weeks, lapsed_after_weeks: 13, return_rate: 0}
        - {known_at_week: -13, peer_group: 1 active week, lapsed_after_weeks: 21, return_rate: 0}
