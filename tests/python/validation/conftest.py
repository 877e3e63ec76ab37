import pytest


@pytest.fixture(scope="session")
def taught_detectors(build):
    """A small demo with teaching on, so its manifest is the whole graph."""
    variables = {"attrition_teaching": True, "attrition_demo_customers": 1500}
    return build(variables, "+validation__detectors")
