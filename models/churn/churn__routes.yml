models:
  - name: churn__routes
    description: >
      One row for each segment and route. Routes are learnt from lost customers. Those still at risk count in
      the route that their latest weeks most resemble.
    data_tests:
      - attrition.sound:
          name: churn__routes_is_sound
          arguments:
            grain: [segment, route]
            conditions:
              - lost_share between 0 and 1
              - share_of_losses between 0 and 1
              - silhouette between 0.25 and 1
              - stability between 0.75 and 1
    columns:
      - name: segment
        data_type: string
        description: "{{ doc('attrition', 'segment') }}"
      - name: route
        data_type: string
        description: "{{ doc('attrition', 'churn_route') }}"
      - name: basis
        data_type: string
        description: "{{ doc('attrition', 'churn_basis') }}"
      - name: measured_back_from
        data_type: string
        description: "{{ doc('attrition', 'churn_measured_back_from') }}"
      - name: customers
        data_type: bigint
        description: Customers on the route, lost or still at risk.
      - name: lost
        data_type: bigint
        description: Those who churned or, with no `churned_at`, lapsed.
      - name: lost_share
        data_type: double
        description: Lost over customers. It mixes all tenures, and is not a risk over any horizon.
      - name: share_of_losses
        data_type: double
        description: The route's share of the segment's lost customers.
      - name: warned_share
        data_type: double
        description: "{{ doc('attrition', 'churn_warned_share') }}"
      - name: median_warning_weeks
        data_type: double
        description: "{{ doc('attrition', 'churn_median_warning_weeks') }}"
      - name: median_hindsight_weeks
        data_type: double
        description: "{{ doc('attrition', 'churn_median_hindsight_weeks') }}"
      - name: silhouette
        data_type: double
        description: Of the segment's whole clustering, on up to 2,000 customers. Empty if the route is no cluster.
      - name: stability
        data_type: double
        description: The clustering's mean adjusted Rand index against refits on bootstrap samples.
      - name: fitted_customers
        data_type: integer
        description: The customers that the clustering was fitted on, a random 5,000 if there are more.
