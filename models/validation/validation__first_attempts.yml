models:
  - name: validation__first_attempts
    description: >
      One row for each segment, discarded first attempt and measure, beside what replaced it. Weeks since an
      order gave way to that time in the customer's usual gaps, and the last eight weeks' spend to the lifetime
      rate.
    data_tests:
      - attrition.sound:
          name: validation__first_attempts_is_sound
          arguments: {grain: [segment, attempt, measure]}
    columns:
      - name: segment
        data_type: string
        description: "{{ doc('attrition', 'segment') }}"
      - name: attempt
        data_type: string
        description: >
          `absolute inactivity streak` or `eight-week value`.
      - name: measure
        data_type: string
        description: >
          What is compared. Values made 13 weeks ago are judged on the revenue since, among those who stayed.
      - name: first_attempt
        data_type: double
        description: The measure for the discarded way.
      - name: corrected
        data_type: double
        description: The measure for the way Attrition uses.
      - name: truth
        data_type: double
        description: The measure when ranking by the true hazard; empty for values.
