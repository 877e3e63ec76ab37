def test_only_plain_numbers_make_an_attribute_numeric(demo):
    numbers = {"12": 12, "-.5": -0.5, "1e+16": 1e16}
    expected = numbers | dict.fromkeys(["18_24", "18-24", "30d", "e", "inf", "1e999"])
    people = {"segment": "all", "customer_id": list(expected)}
    rows = demo.rerun(
        "stg_attributes",
        customer_starts=people | {"record_segment": "all", "has_record": True},
        customer_records=people | {f"attribute_{n}": list(expected) for n in range(1, 10)},
    )
    assert dict(rows.select("attribute_value, attribute_number").fetchall()) == expected
