models:
  - name: validation__simulator
    description: >
      One row for each quantity on which the simulated business is compared with Online Retail II (Daqing
      Chen, UCI Machine Learning Repository, CC BY 4.0).
    data_tests:
      - attrition.sound:
          name: validation__simulator_is_sound
          arguments: {grain: [quantity]}
    columns:
      - name: quantity
        data_type: string
        description: >
          What is measured. Gaps are between days with an order, and weeks run from a buyer's first order to
          their last.
      - name: simulated
        data_type: double
        description: In the demo.
      - name: online_retail_ii
        data_type: double
        description: >
          Among the retailer's identified customers, with money in pounds. Refunds are from its second year.
