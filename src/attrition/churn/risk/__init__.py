"""The risk models: how each learns, is calibrated, is judged and is explained."""
