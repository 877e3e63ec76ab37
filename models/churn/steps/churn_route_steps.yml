models:
  - name: churn_change_windows
    description: >
      One row for each customer in a segment with activity. Changes are looked for from `first_week` to
      `last_week`. Routes use `first_route_week` to `last_present_week`, the last whole week in which they are
      known to have been a customer.
  - name: churn_route_levels
    description: >
      One row for each measure and customer with 12 whole weeks. Each level is a weekly mean: `overall`;
      `baseline`, the best from their first week to any week before the last 12 (but over at least 8); `recent`,
      of the last 12, weighted 1 to 12; and `latest`, of the last two.
  - name: churn_signal_directions
    description: One row for each segment and measure; direction is 1 where a rise is bad, -1 a fall, 0 neither.
  - name: churn_warnings
    description: One row for each customer, with their route, their changes in hindsight and their alarms.
  - name: churn_outlook
    description: >
      One row for each customer still at risk: their likely route, the share of its losses that were warned of
      and their median warning (0 if no more were warned than false alarms explain), whether an alarm stands
      now, and the day to which it dates the change.
  - name: churn_route_notes
    description: Why a segment has no routes or warning, or has them on a different basis.
