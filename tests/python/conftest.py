"""Fixtures that run dbt. Each distinct build runs once, however many tests and workers ask."""

import hashlib
import os

import postgres
import pytest
import yaml
from builds import PROJECT, Build, run_dbt
from filelock import FileLock
from replayed_sql import ReplayedSql

# The demo's file leads, so that its build is ready before another worker would wait for it.
SLOWEST_FILES = (
    "project/test_demo.py",
    "install/",
    "project/test_as_of.py",
    "cli/test_run.py",
    "inputs/test_stopped_builds.py",
    "ledger/test_gate.py",
)


def pytest_configure(config):
    config.option.loadscopereorder = False  # xdist would start with the files of most tests


def pytest_collection_modifyitems(items):
    """Slow files first and quick ones last, so that the workers finish together."""
    with_builds = {item.path for item in items if "build" in item.fixturenames}

    def rank(item):
        path = item.nodeid.partition("::")[0]
        return [name not in path for name in SLOWEST_FILES], item.path not in with_builds

    items.sort(key=rank)


@pytest.fixture(scope="session")
def shared_data():
    folder = PROJECT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the reference data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def scratch(tmp_path_factory):
    """A folder common to all workers."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if os.environ.get("PYTEST_XDIST_WORKER") else own


@pytest.fixture(scope="session", autouse=True)
def _cache_outside_the_home(scratch):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ATTRITION_CACHE", str(scratch / "cache"))
        yield


@pytest.fixture(scope="session")
def build(scratch):
    def run(variables, select=None, cold=False):
        key = hashlib.sha256(yaml.safe_dump([variables, select]).encode()).hexdigest()[:12]
        folder = scratch / f"build-{key}"
        with FileLock(folder.with_suffix(".lock")):
            if not (folder / "returncode").exists():
                run_dbt(folder, variables, select, cold=cold)
        return Build(folder)

    return run


@pytest.fixture(scope="session")
def demo(build):
    return build({}, cold=True)


@pytest.fixture(scope="session")
def replay_sql():
    return ReplayedSql


@pytest.fixture(scope="session")
def online_retail(build, shared_data):
    return build(
        {"attrition_activity": {"path": str(shared_data / "online_retail_ii/activity.csv")}}
    )


@pytest.fixture(scope="session")
def postgres_server():
    programs = postgres.find_programs()
    if programs is None:
        pytest.skip("needs the PostgreSQL server programs (initdb and pg_ctl)")
    with postgres.running_server(programs) as url:
        yield url


@pytest.fixture
def postgres_url(postgres_server):
    """The URL, with its password, of an empty database on a throwaway local server."""
    return postgres.new_database(postgres_server)
