models:
  - name: audit__lineage
    description: >
      One row for each descendant of an eliminated model, with its nearest eliminated ancestor.
    data_tests:
      - attrition.sound:
          name: audit__lineage_is_sound
          arguments: {grain: [model_id]}
    columns:
      - {name: model_id, data_type: string, description: The model's id.}
      - {name: parent_id, data_type: string, description: Its parent.}
      - name: eliminated_ancestor_id
        data_type: string
        description: >
          The nearest ancestor that is eliminated, or was and is not live now.
      - {name: depth, data_type: integer, description: Generations from that ancestor; 1 is a child.}
      - {name: lifecycle_status, data_type: string, description: "{{ doc('attrition', 'audit_status') }}"}
      - {name: lifecycle_class, data_type: string, description: "{{ doc('attrition', 'audit_class') }}"}
      - {name: n, data_type: bigint, description: "{{ doc('attrition', 'audit_n') }}"}
      - {name: hit_rate, data_type: double, description: "{{ doc('attrition', 'audit_hit_rate') }}"}

unit_tests:
  - name: lineage_survives_cycles
    model: audit__lineage
    given:
      - input: ref('attrition', 'audit_records')
        format: csv
        rows: |
          model_id,parent_id,is_eliminated
          a,c,true
          b,a,false
          c,b,false
          d,c,true
          e,d,false
          own_parent,own_parent,true
          x,y,false
          y,x,false
    expect:
      format: csv
      rows: |
        model_id,eliminated_ancestor_id,depth
        b,a,1
        c,a,2
        d,a,3
        e,d,1
