from importlib.metadata import version as installed_version

version = installed_version("dbt-spark")
