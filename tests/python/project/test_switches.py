"""The macros, and the YAML that cannot call them, switch each domain as the inputs declare."""

import itertools
import re
from functools import cache
from types import SimpleNamespace

import jinja2
import pytest
import yaml
from builds import PROJECT

from attrition.declarations import declared
from attrition.errors import InputError
from attrition.settings import Settings

INPUTS = declared("declared_inputs")
DOMAINS = {domain for keys in INPUTS.values() for domain in keys["turns_on"]}
WITH_RULES = ("python_models/switched.yml", "models/bi/bi.yml")
JINJA = jinja2.Environment(extensions=["jinja2.ext.do"])
JINJA.filters["as_bool"] = bool
template = cache(JINJA.from_string)


def situations():
    """For every set of inputs: what dbt shows to Jinja, and the domains that should be on."""
    # Each input that turns nothing on would double the sets, so those come all together or not.
    switches = [name for name in INPUTS if INPUTS[name]["turns_on"]]
    others = tuple(name for name in INPUTS if name not in switches)
    chosen = (s for n in range(len(switches) + 1) for s in itertools.combinations(switches, n))
    sets = (each + more for each in chosen for more in ((), others))
    for given, project, teaching in itertools.product(sets, ("attrition", "shop"), (False, True)):
        on = {domain for name in given for domain in INPUTS[name]["turns_on"]}
        if not on and project == "attrition":
            on = {
                domain for keys in INPUTS.values() if "demo" in keys for domain in keys["turns_on"]
            }
            on |= {"demo", "teaching"} if teaching else {"demo"}
        variables = {f"attrition_{name}": "a.csv" for name in given}
        variables["attrition_teaching"] = teaching
        context = {"var": variables.get, "project_name": project}
        yield context | {"target": {"profile_name": project}}, on, given


def rules_in(name):
    """By the name of its anchor."""
    events = yaml.parse((PROJECT / name).read_text("utf-8"))
    scalars = (event for event in events if isinstance(event, yaml.ScalarEvent))
    return [(event.anchor, event.value) for event in scalars if "as_bool" in event.value]


@pytest.mark.parametrize(("anchor", "rule"), [r for name in WITH_RULES for r in rules_in(name)])
def test_a_rule_in_yaml_follows_the_declaration(anchor, rule):
    domain, scope = anchor.split("_is_")
    for context, on, given in situations():
        expected = domain in on and (scope == "on" or context["project_name"] == "attrition")
        assert template(rule).render(context) == str(expected), f"&{anchor} is wrong for {given}"


def test_unit_tests_run_on_the_demo_and_not_on_real_input():
    project = yaml.safe_load((PROJECT / "dbt_project.yml").read_text("utf-8"))
    rule = template(project["unit_tests"]["attrition"]["+enabled"])
    for context, on, given in situations():
        assert rule.render(context) == str("demo" in on), given


def test_no_other_yaml_has_a_rule():
    files = [
        p for top in ("models", "python_models", "seeds") for p in PROJECT.glob(f"{top}/**/*.yml")
    ]
    asks = re.compile(rf"var\('attrition_({'|'.join(INPUTS)})'").search
    found = {
        path.relative_to(PROJECT).as_posix() for path in files if asks(path.read_text("utf-8"))
    }
    assert found == set(WITH_RULES)


class ReturnedError(Exception):
    """dbt's `return` ends a macro in this way too."""


def test_is_on_follows_the_declaration():
    def give_back(value):
        raise ReturnedError(value)

    source = template((PROJECT / "macros/inputs/is_on.sql").read_text("utf-8"))
    package = SimpleNamespace(input_switches=lambda: INPUTS)
    dbt = {"return": give_back, "attrition": package}
    for context, on, given in situations():
        is_on = source.make_module(context | dbt).is_on
        for domain in DOMAINS | {"demo", "teaching"}:
            with pytest.raises(ReturnedError) as returned:
                is_on(domain)
            assert returned.value.args == (domain in on,), (domain, given)


@pytest.mark.parametrize("name", [name for name in INPUTS if not INPUTS[name]["turns_on"]])
def test_an_input_that_turns_nothing_on_is_refused_alone(name):
    with pytest.raises(InputError, match=f"attrition_{name} needs? attrition_"):
        Settings.from_variables({f"attrition_{name}": "a.csv"})
