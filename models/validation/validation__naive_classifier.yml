models:
  - name: validation__naive_classifier
    description: >
      One row for each segment and hidden mechanism in the top risk decile of a logistic regression on churn
      within a year of the snapshot. It makes the usual mistake of labelling censored customers as staying.
    data_tests:
      - attrition.sound:
          name: validation__naive_classifier_is_sound
          arguments:
            grain: [segment, mechanism]
            conditions:
              - share_of_top_decile between 0 and 1
    columns:
      - name: segment
        data_type: string
        description: "{{ doc('attrition', 'segment') }}"
      - name: mechanism
        data_type: string
        description: The customers' hidden mechanism.
      - name: customers
        data_type: bigint
        description: Held-out customers with it in the top decile.
      - name: share_of_top_decile
        data_type: double
        description: Their share of that decile.
      - name: share_of_everyone
        data_type: double
        description: The mechanism's share of all held-out customers.
      - name: censored_share
        data_type: double
        description: The share of the segment's training labels that say "stayed" after less than a year.
      - name: predicted
        data_type: double
        description: The classifier's mean probability over the segment's held-out customers.
      - name: observed
        data_type: double
        description: The Kaplan-Meier share of them lost within the year.
