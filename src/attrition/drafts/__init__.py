"""Drafts a configuration by looking at files. A build never guesses; a draft is confirmed.

`sorting` gives each file to an input, by its `headers` and its `cells`. A known export then follows
one of the `layouts`. Otherwise the cells show the `customer`, `statuses` and `amounts` of activity,
the prices and `intervals` of `subscriptions`, and the `attributes` of a table of `tenures`.
"""
