"""The two lists to contact, and a search of all customers."""

from attrition.report import words
from attrition.report.figures import Column, listing
from attrition.report.marts import Source, pluck
from attrition.report.parts import Views, part

_MOST_LISTED, _MOST_SEARCHED = 2_000, 25_000
# So many of each segment are listed, however far down the company's list they are.
_FEWEST_OF_A_SEGMENT = 10
_LIST_BYTES, _SEARCH_BYTES = 600_000, 2_200_000
ACTIONS = {
    "customers__actions": "list rank segment customer_id revenue_at_stake reason is_new "
    "churn_probability last_active_on"
}
REASONS = {"churn__scores": "segment customer_id reason_1 reason_2 reason_3"}
_BASIS = {"churn__revenue_at_risk": "segment basis"}


def _chance(source: Source) -> tuple[Column, str]:
    """The column of each customer's chance, and what it means where no one is seen to leave."""
    bases = set(pluck(source.rows("from churn__revenue_at_risk"), "basis"))
    if "inferred" not in bases:
        return ("churn_probability", "Chance of leaving in 13 weeks", "chance"), ""
    is_mixed = len(bases) > 1
    heading = "Chance of loss in 13 weeks" if is_mixed else "Chance of 13 silent weeks"
    where = (
        "Where the data has no leaving dates" if is_mixed else "The data has no leaving dates, so"
    )
    meaning = (
        f"{where} this is the chance of no activity in 13 weeks. It is high for someone who "
        "seldom buys, even if they have not left."
    )
    return ("churn_probability", heading, "chance"), meaning


def every_reason(listed_for: str, *signs: str | None) -> str:
    """Why they are listed, and then whatever else raises their chance of leaving."""
    others = [sign for sign in dict.fromkeys(signs) if sign and sign not in listed_for]
    return f"{listed_for}.\nAlso: {'. '.join(others)}." if others else f"{listed_for}."


def _contact_list(source: Source, name: str, who: str) -> Views:
    rows = source.rows(f"""
        select *, count(*) over () as in_all from customers__actions
        left join churn__scores using (segment, customer_id)
        where list = '{name}'
        qualify rank <= {_MOST_LISTED}
            or row_number() over (partition by segment order by rank) <= {_FEWEST_OF_A_SEGMENT}
        order by rank
    """)
    if not rows:
        return {}
    for row in rows:
        row.why = every_reason(row.reason, row.reason_1, row.reason_2, row.reason_3)
        row.is_new = {True: "Yes", False: "", None: None}[row.is_new]
    chance, meaning = _chance(source)
    columns = [
        ("customer_id", "Customer", "text"),
        ("rank", "Rank", "count"),
        ("why", "Why", "prose"),
        ("revenue_at_stake", "At stake a year", "money"),
        chance,
        ("last_active_on", "Last active", "day"),
        ("is_new", "Newly listed", "text"),
    ]
    stake = (
        "At stake is how much less they now spend in a year than they used to, or can be expected "
        "to if nothing is done."
    )
    caption = words.sentences(who, stake * any(pluck(rows, "revenue_at_stake")), meaning)
    return {
        "": listing(caption, columns, rows, source, "customers__actions", _LIST_BYTES, kind="list")
    }


@part("Keep", ACTIONS, REASONS | _BASIS, scope="company", is_wide=True)
def keep(source: Source) -> Views:
    who = "Valuable customers who are still with you, and are slipping, at risk or about to renew."
    return _contact_list(source, "keep", who)


@part("Win back", ACTIONS, REASONS | _BASIS, scope="company", is_wide=True)
def win_back(source: Source) -> Views:
    who = "Valuable customers who stopped or left in the last year."
    return _contact_list(source, "win_back", who)


@part(
    "Find a customer",
    {
        "customers__outlook": "segment customer_id state rhythm churn_probability "
        "usual_yearly_revenue expected_revenue_52w last_active_on"
    },
    _BASIS,
    scope="company",
    is_wide=True,
)
def search(source: Source) -> Views:
    rows = source.rows(f"""
        select segment, customer_id, state, rhythm,
            round(churn_probability, 4) as churn_probability,
            round(usual_yearly_revenue, 2) as usual, round(expected_revenue_52w, 2) as expected,
            (select count(*) from customers__outlook) as in_all
        from customers__outlook
        order by usual_yearly_revenue desc nulls last, last_active_on desc nulls last,
            segment, customer_id
        limit {_MOST_SEARCHED}
    """)
    if not rows:
        return {}
    columns = [
        ("customer_id", "Customer", "text"),
        ("state", "State", "text"),
        ("rhythm", "Habit", "prose"),
        _chance(source)[0],
        ("usual", "Usual spend a year", "money"),
        ("expected", "Expected in the next year", "money"),
    ]
    order = "usually spend most" if any(pluck(rows, "usual")) else "were active most lately"
    caption = f"Customers past and present, starting with those who {order}."
    return {
        "": listing(
            caption, columns, rows, source, "customers__outlook", _SEARCH_BYTES, kind="search"
        )
    }
