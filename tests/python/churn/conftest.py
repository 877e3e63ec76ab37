import pytest
from churn.churn_inputs import AS_OF, CHURN, churners, write_once


@pytest.fixture(scope="session")
def observed(build, scratch):
    customers, activity = churners()
    variables = {
        "attrition_as_of": str(AS_OF.date()),
        "attrition_churn_history_weeks": 60,
        "attrition_customers": write_once(scratch / "churners.csv", customers),
        "attrition_activity": {
            "path": write_once(scratch / "churner_visits.csv", activity),
            "signals": ["Owner's complaints", "spend", "zero"],
        },
    }
    built = build(variables, CHURN)
    assert built.returncode == 0, built.output
    return built
