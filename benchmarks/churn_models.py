"""The risk models on the simulated business, beside the oracle.

python benchmarks/churn_models.py [CUSTOMERS]
"""

import sys

from warehouse import built

SEGMENT = "consumer"
REPORTS = (
    f"""
    select split, model, protocol, concordance, 1.96 * concordance_error as margin,
        integrated_brier, fit_seconds
    from main_internal.churn_fit where kind = 'comparison' and segment = '{SEGMENT}'
    order by split, protocol, model
    """,
    f"""
    select split, protocol, concordance as oracle
    from validation__oracle where segment = '{SEGMENT}' order by all
    """,
    """
    select model, count(*) as top_deciles, count_if(is_inside) as inside,
        avg(predicted - observed) as mean_miss
    from churn__model_calibration where decile = 10 group by model order by model
    """,
    """
    select segment, model, predicted, observed_lower, observed_upper
    from churn__calibration where decile = 10 order by segment
    """,
)


def main(customers: int = 50_000) -> None:
    select = "+validation__oracle +churn__model_calibration +churn__calibration"
    with built({"attrition_demo_customers": customers}, select) as db:
        for query in REPORTS:
            print(db.sql(query).df().round(3).to_string(index=False), end="\n\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
