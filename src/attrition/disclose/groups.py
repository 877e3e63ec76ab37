"""The group of customers or predictions behind each figure that the shipped policy releases.

Each size is SQL over a row of the private mart, which is called `mart`.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Groups:
    # The group that a row describes. If it is too small, the row is left out.
    row: str
    # Columns that are one count over another, each with its denominator.
    ratios: dict[str, str] = field(default_factory=dict)
    # Other columns that describe only some of the row's group. They are never rounded further.
    subgroups: dict[str, str] = field(default_factory=dict)
    # The columns that tell curves apart. One curve is rounded alike throughout, or it would wobble.
    curve: str | None = None
    # An error of 0.05 is still less than chance gives a rate in the smallest group that is shown.
    coarsest_step: float = 0.1


def _each(columns: str, size: str) -> dict[str, str]:
    return dict.fromkeys(columns.split(), size)


def _quartiles(kind: str) -> str:
    return f"lower_quartile_{kind}_weeks median_{kind}_weeks upper_quartile_{kind}_weeks"


def _deciles(partition: str) -> Groups:
    """Rounded alike, since which deciles have one customer more tells the size's last digit."""
    tenth = f"sum(customers) over (partition by {partition}) / 10"
    size = f"if(abs(customers - {tenth}) < 1, {tenth}, customers)"
    return Groups(size, {"observed": size})


_GRADED = "(select n from private.audit__summary)"
_LIVE = "(select nullif(n, 0) from private.audit__cohort_rates where cohort_view = 'live_only')"
_SURVIVORS = f"{_GRADED} - removed_n"
_DETECTED = (
    "(select lost * hindsight_lost_share from private.churn__warning_horizons "
    "where segment = mart.segment and route = mart.route)"
)
_CELLS = "from cell_sizes where segment = mart.segment and metric = mart.metric"

GROUPS = {
    "audit__cohort_rates": Groups("n", {"hit_rate": "n"}),
    "audit__retirement_rules": Groups(
        _GRADED,
        {"removed_rate": "removed_n", "evidence_lost": _GRADED, "thin_share": "models_removed"}
        | _each("survivor_rate lift replay_lift replay_lift_lower replay_lift_upper", _SURVIVORS),
    ),
    "audit__status_rates": Groups(_GRADED, {"hit_rate": "n", "gap_contribution": _GRADED}),
    "audit__summary": Groups(
        f"coalesce({_LIVE}, n)",
        {"all_cohort_rate": "n"}
        | _each("live_only_rate gap", _LIVE)
        # The width is a formula in n, so the bounds move in steps of an eighth of it or more.
        | _each("gap_lower gap_upper", f"least({_LIVE}, 16 / (gap_upper - gap_lower))"),
    ),
    "churn__calibration": _deciles("segment"),
    "churn__cumulative_incidence": Groups(
        "at_risk", {"cumulative_incidence": "at_risk"}, curve="segment"
    ),
    "churn__hazard_ratios": Groups("events"),
    "churn__model_calibration": _deciles("segment, model, horizon_weeks"),
    "churn__model_comparison": Groups(
        "events",
        # A concordance counts pairs: with 20 events, at least ten for each customer.
        _each("concordance gain_over_recency gain_over_best gain_over_frozen", "10 * customers")
        # A tenth of a quarter's events. The split by customer counts a year's.
        | {"top_decile_lift": "events / if(split = 'by_customer', 40, 10)"},
    ),
    "churn__route_profiles": Groups(
        "customers", {"weekly_mean": "customers"}, curve="segment, route"
    ),
    "churn__routes": Groups(
        "customers",
        {"lost_share": "customers", "warned_share": "lost"}
        | {"share_of_losses": "sum(lost) over (partition by segment)"},
        {"median_warning_weeks": "lost * warned_share", "median_hindsight_weeks": _DETECTED},
    ),
    "churn__survival": Groups("at_risk", {"survival": "at_risk"}, curve="segment"),
    "churn__warning_horizons": Groups(
        "if(lost > 0, lost, at_risk)",
        _each("warned_share warned_before_silence_share hindsight_lost_share", "lost")
        | _each("at_risk_alarmed_share hindsight_at_risk_share", "at_risk")
        | {"within_one_week_share": "warned"}
        # These count weeks and years, which no mart holds. Ten weeks a customer is a low guess.
        | {"false_alarm_rate": "10 * (lost + at_risk)"}
        | {"false_alarms_per_year": "10 * (lost + at_risk) / 52"},
        _each(_quartiles("warning"), "warned")
        | _each(_quartiles("hindsight"), "lost * hindsight_lost_share"),
    ),
    "cohorts__retention_curves": Groups(
        "customers",
        _each("retention_on retention_on_or_after", "customers")
        | {"retention_within_year": "customers_followed_a_year"},
        curve="segment",
    ),
    "deep_age__deep_age_diagnostics": Groups(
        "segment_size",
        # A median is one cohort's own ratio.
        _each("median_decay noise", f"(select size {_CELLS} and age = mart.age - 1)")
        | {"plateau_decay": f"(select quantile_disc(size, 0.25) {_CELLS})"},
        # Most decay lies between 0.9 and 1, so coarser steps would say nothing true.
        coarsest_step=0.02,
    ),
    "forecast__summary": Groups("segment_size", {"share_without_customer": "segment_size"}),
    "inputs__reconciliation": Groups(
        "sum(row_count) over (partition by input)",
        {"share_of_rows": "sum(row_count) over (partition by input)"},
    ),
}

# Tables that are left out for a segment that is too small, and otherwise need nothing more.
GROUPS |= dict.fromkeys(
    [
        "churn__proportional_hazards",
        "deep_age__deep_age_methods",
        "forecast__beta_geometric",
        "forecast__choices",
        "forecast__coverage",
        "forecast__weights",
        "forecast_grid__composition",
        "forecast_grid__selection_strategies",
        "forecast_grid__selection_winners",
        "forecast_grid__source_evidence_by_age",
        "forecast_grid__window_by_horizon",
        "forecast_grid__winning_family_by_age",
    ],
    Groups("segment_size"),
)
