"""The Python half of Attrition: file readers, fits and simulators that dbt models call."""
