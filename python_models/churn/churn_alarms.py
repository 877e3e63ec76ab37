from typing import Any

import pyarrow as pa

from attrition.churn.changes.tables import replay_alarms


def model(dbt: Any, session: Any) -> pa.Table:
    windows = dbt.ref("attrition", "churn_change_windows").to_arrow_table()
    activity_weeks = dbt.ref("attrition", "churn_activity_weeks").to_arrow_table()
    directions = dbt.ref("attrition", "churn_signal_directions").to_arrow_table()
    return replay_alarms(windows, activity_weeks, directions)
