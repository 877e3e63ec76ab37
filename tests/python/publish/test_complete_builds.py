"""Which builds publish."""

import contextlib
import json
import re
import shutil
from types import SimpleNamespace

import jinja2
import pytest
from builds import PROJECT, run_dbt

from attrition.cli.dbt_build import _follow
from attrition.declarations import declared

SOUND = {
    "seed": "success",
    "step": "success",
    "a__mart": "success",
    "check": "pass",
    "rule": "pass",
}


class ReturnedError(Exception):
    pass


def _return(_):
    raise ReturnedError


def statements(statuses, project="attrition", messages=("",), only="", **arguments):
    """The SQL that the hook runs after a build with these results."""

    def node(name, kind, tags=(), folder="cohorts", **more):
        config = {"enabled": True, "contract": {"enforced": "__" in name}}
        named = {"name": name, "alias": name, "fqn": ["attrition", folder, name]}
        return name, {"resource_type": kind, "tags": tags, "config": config} | named | more

    nodes = [node("seed", "seed"), node("step", "model"), node("a__mart", "model")]
    nodes += [node("check", "test", attached_node="a__mart"), node("rule", "test", ["finding"])]
    nodes += [node("b__mart", "model", folder="churn")] if only else []
    ran = []
    context = {
        "execute": True,
        "project_name": project,
        "target": {"type": "duckdb", "path": "here/attrition.duckdb"},
        "flags": {"WHICH": "build", "EMPTY": arguments.get("empty")},
        "invocation_args_dict": arguments,
        "graph": {"nodes": dict(nodes)},
        "modules": {"re": re},
        "attrition": SimpleNamespace(
            text_literal=repr, only_domain=lambda: only, declared_domains=lambda: "declared_domains"
        ),
        "fromyaml": declared,
        "env_var": lambda _, default: default,
        "run_query": lambda sql: ran.append(sql) or [[message] for message in messages],
        "exceptions": {"warn": lambda message: ran.append(f"warn: {message}")},
        "log": lambda *_, **__: None,
        "return": _return,
    }
    source = (PROJECT / "macros/run/publish_results.sql").read_text()
    hook = jinja2.Environment(extensions=["jinja2.ext.do"]).from_string(source, context).module
    with contextlib.suppress(ReturnedError):
        hook.publish_results(
            [{"node": {"unique_id": id}, "status": status} for id, status in statuses.items()]
        )
    return ran


@pytest.mark.parametrize("change", [{}, {"rule": "fail"}, {"check": "warn"}])
def test_a_complete_build_publishes_whatever_it_finds(change):
    call = "attrition_publish(['a__mart'], 'here/results')"
    assert statements(SOUND | change) == [f"select unnest({call})"]


def test_a_fault_in_the_report_is_a_warning():
    assert statements(SOUND, messages=["", "A bug"])[1:] == ["warn: A bug"]


@pytest.mark.parametrize(
    "change", [{"step": "error"}, {"a__mart": "skipped"}, {"check": "fail"}, {"rule": "error"}]
)
def test_a_failed_build_does_not(change):
    assert not statements(SOUND | change)


@pytest.mark.parametrize("left_out", SOUND)
def test_a_partial_build_does_not(left_out):
    assert not statements({id: status for id, status in SOUND.items() if id != left_out})


def test_one_domain_is_published_once_its_marts_are_built_and_tested():
    call = ["select unnest(attrition_publish(['a__mart'], 'here/results'))"]
    needed = {"a__mart": "success", "check": "pass"}
    assert statements(needed, only="cohorts") == call
    assert statements(SOUND | {"b__mart": "success"}, only="cohorts") == call
    assert not statements({"a__mart": "success"}, only="cohorts")
    assert not statements(needed | {"step": "error"}, only="cohorts")
    assert not statements(needed, only="churn")


@pytest.mark.parametrize("how", [{"empty": True}, {"sample": "3 days"}, {"project": "shop"}])
def test_nor_does_a_dry_run_or_a_host_project(how):
    assert not statements(SOUND, **how)


def test_an_empty_build_is_green_and_keeps_the_last_good_copy(demo, tmp_path):
    out = shutil.copytree(demo.folder / "results", tmp_path / "results")
    (tmp_path / "m.csv").write_text("model_id,lifecycle_status\nm,active\n")
    good = {path: path.read_bytes() for path in out.rglob("*.*")}

    built = run_dbt(
        tmp_path, {"attrition_models": str(tmp_path / "m.csv")}, command="build --empty"
    )

    assert built.returncode == 0, built.output
    assert "Nothing was published" in built.output
    assert {path: path.read_bytes() for path in out.rglob("*.*")} == good


def test_the_command_line_passes_warnings_on(capsys):
    event = {"info": {"level": "warn", "name": "JinjaLogWarning"}, "data": {"msg": "A bug"}}
    assert _follow([json.dumps(event)]) == []
    assert "Warning: A bug\n" in capsys.readouterr().err
