"""Long fits say what they are doing and how far they have come."""

import json

import duckdb
from dbt_common.events.event_manager_client import get_event_manager
from dbt_common.events.functions import msg_to_dict

from attrition import progress
from attrition.cli.dbt_build import _follow
from attrition.engines import engine_of


def test_a_line_comes_every_few_seconds_with_each_count_that_is_under_way(monkeypatch):
    seconds, lines = [0.0], []
    monkeypatch.setattr(progress.time, "monotonic", lambda: seconds[0])
    progress.begin("Forecasting", lines.append)
    for _ in progress.counted("ab", "segments"):
        for _ in progress.counted("a", "metrics"):
            for _ in progress.counted("abcd", "dates"):
                seconds[0] += 1
        progress.move_on("Checking")
    assert lines == [
        "Forecasting: 1 of 2 segments, 4 of 4 dates",
        "Checking: 2 of 2 segments, 3 of 4 dates",
    ]


def test_the_engine_tells_dbt_and_the_command_line_shows_it(monkeypatch, capsys):
    events = []
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    monkeypatch.setattr(get_event_manager(), "callbacks", [events.append])
    assert engine_of(duckdb.connect(), "Forecasting").map(abs, [-1, 2]) == [1, 2]
    assert _follow(json.dumps(msg_to_dict(each)) for each in events) == []
    assert capsys.readouterr().err.splitlines()[1:] == [
        "Building  0%  Forecasting: 1 of 2 segments",
        "Building  0%  Forecasting: 2 of 2 segments",
    ]
