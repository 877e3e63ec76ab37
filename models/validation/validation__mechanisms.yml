models:
  - name: validation__mechanisms
    description: One row for each hidden mechanism of the simulated business.
    data_tests:
      - attrition.holds:
          name: validation__mechanisms_in_range
          arguments:
            conditions: [churned_share between 0 and 1, with_onset between 0 and customers]
    columns:
      - {name: mechanism, data_type: string, description: The hidden mechanism.}
      - {name: customers, data_type: bigint, description: Customers who were given it.}
      - {name: churned, data_type: bigint, description: Those who had churned by the as-of date.}
      - name: with_onset
        data_type: bigint
        description: Those in whom it took hold while they were observed. The rest behaved as if healthy.
      - {name: churned_share, data_type: double, description: Churned over customers.}
