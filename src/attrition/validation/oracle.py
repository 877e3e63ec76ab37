"""The concordance that knowing the simulator's hidden state would reach."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from attrition.arrays import Floats
from attrition.churn.panel import HORIZON_WEEKS
from attrition.churn.risk.concordance import concordance, customer_weeks
from attrition.churn.risk.models import fit_model, landmark_task, snapshot_task
from attrition.churn.segments import Row, Segment

SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("segment", "split", "protocol")),
        *(
            (name + ending, pa.float64())
            for name in ("concordance", "gain_over_recency")
            for ending in ("", "_error")
        ),
    ]
)


@dataclass(frozen=True)
class Truth:
    """For each row of a segment's panel."""

    mechanism: NDArray[np.str_]
    base_hazard: Floats
    hazard: Floats


def truth_by_row(segment: Segment, hazards: pa.Table) -> Truth:
    keys = pa.array(segment.customer_keys, hazards["customer_key"].type)
    own = hazards.take(pc.index_in(keys, hazards["customer_key"].combine_chunks()))
    weekly, who = own["weekly_hazard"].combine_chunks(), segment.panel.customer
    offsets = weekly.offsets.to_numpy()
    position = own["position_of_week_zero"].to_numpy()[who] + segment.panel.week
    return Truth(
        own["mechanism"].to_numpy().astype(str)[who],
        own["base_hazard"].to_numpy()[who],
        weekly.values.to_numpy()[offsets[who] + position.clip(0, np.diff(offsets)[who] - 1)],
    )


def oracle_rows(segment: Segment, hazards: pa.Table) -> Iterator[Row]:
    """Updated weekly, the oracle is the true hazard. Frozen, it is a Cox model of the truth."""
    if segment.is_subscription:  # their simulator hides no mechanism
        return
    truth = truth_by_row(segment, hazards)
    known = {"hazard": truth.hazard, "base_hazard": truth.base_hazard}
    mechanisms = {str(name): truth.mechanism == name for name in np.unique(truth.mechanism)[1:]}
    panel = replace(segment.panel, behaviour=known | mechanisms)
    told = replace(segment, panel=panel, earlier_panel=panel, attributes=segment.attributes[:0])
    earlier = landmark_task(told, -HORIZON_WEEKS)
    splits = {
        "by_customer": snapshot_task(told),
        "out_of_time": earlier and (earlier, panel.follow(panel.at_risk_in(-HORIZON_WEEKS))),
    }
    silence = segment.panel.behaviour["silent_weeks"]
    for split, parts in splits.items():
        if not parts:
            continue
        task, unseen = parts
        customer, week = customer_weeks(unseen.duration)
        later = panel.rows_later(unseen.rows[customer], week)
        frozen = fit_model("cox", task).risk(task.lesson.features.take(unseen.rows))
        for protocol, scores in {
            "frozen": (frozen, silence[unseen.rows]),
            "updated_weekly": (truth.hazard[later], silence[later]),
        }.items():
            own, recency = (
                concordance(unseen.duration, unseen.event, score, weekly=protocol != "frozen")
                for score in scores
            )
            if own and recency:
                yield {
                    "split": split,
                    "protocol": protocol,
                    "concordance": own.value,
                    "concordance_error": own.standard_error,
                    "gain_over_recency": (own - recency).value,
                    "gain_over_recency_error": (own - recency).standard_error,
                }
