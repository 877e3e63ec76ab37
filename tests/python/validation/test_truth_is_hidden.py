import json

import pytest
from builds import PROJECT

TRUTH = "model.attrition.demo_truth"


def read_manifest(built):
    assert built.returncode == 0, built.output
    return json.loads((built.folder / "target/manifest.json").read_text())


def models(manifest):
    return {k: n for k, n in manifest["nodes"].items() if n["resource_type"] == "model"}


def tagged(manifest, tag):
    return {key for key, node in models(manifest).items() if tag in node["tags"]}


def descendants(manifest, key):
    found, waiting = set(), [key]
    while waiting:
        children = set(manifest["child_map"][waiting.pop()]) - found
        found |= children
        waiting += children
    return found & models(manifest).keys()


@pytest.fixture(scope="module")
def whole_graph(taught_detectors):
    return read_manifest(taught_detectors)


def test_only_validation_models_descend_from_the_truth(whole_graph):
    assert descendants(whole_graph, TRUTH)
    assert descendants(whole_graph, TRUTH) <= tagged(whole_graph, "validation")


def test_no_model_goes_round_the_graph_to_the_simulator(whole_graph):
    for key, node in models(whole_graph).items():
        assert key == TRUTH or not (node["language"] == "python" and ".truth" in node["raw_code"])
    for module in (PROJECT / "src/attrition/churn").rglob("*.py"):
        assert "attrition.simulate" not in module.read_text(), module


def test_teaching_is_off_by_default(demo):
    assert tagged(read_manifest(demo), "validation")
    assert not tagged(read_manifest(demo), "teaching")


def test_validation_is_off_with_real_input(online_retail):
    manifest = read_manifest(online_retail)
    assert TRUTH not in manifest["nodes"]
    assert not tagged(manifest, "validation")
