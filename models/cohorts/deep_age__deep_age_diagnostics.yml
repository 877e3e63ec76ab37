models:
  - name: deep_age__deep_age_diagnostics
    description: >
      One row for each segment, metric and age from 1, describing the decay ratios: a cohort's value
      at that age over its value a period earlier. Open cells and the opening cohort are left out.
    data_tests:
      - attrition.sound:
          name: deep_age__deep_age_diagnostics_is_sound
          arguments: {grain: [segment, metric, age]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: metric, data_type: string, description: "{{ doc('attrition', 'cohort_metric') }}"}
      - {name: age, data_type: integer, description: The age that the ratios lead to.}
      - {name: cohorts, data_type: bigint, description: Cohorts with a ratio that the guard kept.}
      - {name: median_decay, data_type: double, description: The median of those ratios; 1 is no decay.}
      - {name: share_growing, data_type: double, description: The share of them above 1.}
      - {name: noise, data_type: double, description: Their sample standard deviation; null under two.}
      - name: guarded_ratios
        data_type: bigint
        description: Ratios left out for being above `attrition_max_decay_ratio`.
      - name: undefined_ratios
        data_type: bigint
        description: Cohorts with no ratio, since their earlier value is zero or negative.
      - name: plateau_decay
        data_type: double
        description: >
          For the whole metric, the median of `median_decay` over the later half of the ages with
          three cohorts or more. Null with fewer than six such ages.
      - name: flattening_age
        data_type: integer
        description: >
          For the whole metric, the first of three ages in a row whose median is within 0.05, or two
          standard errors, of the plateau. Null if there are none.

unit_tests:
  - name: decay_ratios_are_guarded_and_counted
    model: deep_age__deep_age_diagnostics
    given:
      - input: ref('attrition', 'settings')
        rows: [{max_decay_ratio: 5}]
      - input: ref('attrition', 'cohort_cells')
        format: csv
        rows: |
          segment,metric,cohort_index,age,value,is_complete,is_opening_cohort
          a,m,0,0,10,true,true
          a,m,0,1,10,true,true
          a,m,1,0,1,true,false
          a,m,1,1,110,true,false
          a,m,2,0,0,true,false
          a,m,2,1,3,true,false
          a,m,3,0,2,true,false
          a,m,3,1,10,true,false
          a,m,4,0,4,true,false
          a,m,4,1,0,true,false
          a,m,5,0,4,true,false
          a,m,5,1,4,false,false
    expect:
      rows:
        - {age: 1, cohorts: 2, median_decay: 2.5, share_growing: 0.5, guarded_ratios: 1, undefined_ratios: 1}
