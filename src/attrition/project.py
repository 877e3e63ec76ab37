"""Where the dbt project is."""

from pathlib import Path


def project_folder() -> Path:
    package = Path(__file__).parent
    packaged = package / "dbt_project"
    return packaged if packaged.is_dir() else package.parents[1]  # the latter in a clone
