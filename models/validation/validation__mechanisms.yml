models:
  - name: validation__mechanisms
    description: >
      One row for each hidden mechanism of the simulated business, with the warning that it gave.
    data_tests:
      - attrition.sound:
          name: validation__mechanisms_is_sound
          arguments:
            conditions:
              - churned_share between 0 and 1
              - with_onset between 0 and customers
              - warned_share between 0 and 1
    columns:
      - name: mechanism
        data_type: string
        description: The hidden mechanism.
      - name: customers
        data_type: bigint
        description: Customers who were given it.
      - name: churned
        data_type: bigint
        description: Those who had churned by the as-of date.
      - name: with_onset
        data_type: bigint
        description: Those in whom it took hold while they were observed. The rest behaved as if healthy.
      - name: churned_share
        data_type: double
        description: Churned over customers.
      - name: churned_after_onset_share
        data_type: double
        description: The share of the churned in whom it had taken hold.
      - name: median_true_weeks
        data_type: double
        description: Their median weeks from onset to churn.
      - name: hindsight_lost_share
        data_type: double
        description: The share of the churned with a sustained deterioration, in hindsight.
      - name: median_hindsight_weeks
        data_type: double
        description: "{{ doc('attrition', 'churn_median_hindsight_weeks') }}"
      - name: warned_share
        data_type: double
        description: "{{ doc('attrition', 'churn_warned_share') }}"
      - name: median_warning_weeks
        data_type: double
        description: "{{ doc('attrition', 'churn_median_warning_weeks') }}"
