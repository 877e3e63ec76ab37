{{ config(enabled=attrition.is_on('audit')) }}

with graded as (
    select * from {{ ref('attrition', 'audit_graded') }}
),

records as (
    select * from {{ ref('attrition', 'audit_records') }}
),

totals as (
    select
        count(*) as n,
        cast(sum(hit) as double) as hits,
        cast(sum(hit) as double) / count(*) as hit_rate,
        count(case when hit = 1 then 1 end) / nullif(count(*), 0) as full_hit_share,
        cast(sum(cast(hit * cast(1 - hit as double) as decimal(18, 15))) as double) / count(*)
            as variance_saved
    from graded
    having count(*) > 0
),

-- Ties and partial grades vary less than coin flips, so each is worth more than one flip.
pool as (
    select
        *,
        (hits + 0.5) / (n + 1) as prior_mean,
        case
            when hit_rate * (1 - hit_rate) - variance_saved > 1e-9
                then 1 / (1 - variance_saved / (hit_rate * (1 - hit_rate)))
            else 1
        end as flips_each
    from totals
),

distinct_records as (
    select
        count(*) as models,
        pool.flips_each * cast(records.hits as double) as wins,
        pool.flips_each * cast(records.n - records.hits as double) as losses
    from records
    cross join pool
    where records.n > 0
    group by records.n, records.hits, pool.flips_each
),

steps as (
    select {{ attrition.integer_range(2, 99) }} as step
),

-- Beta priors for a model's true rate. `spread` is the prior's standard deviation as a share of
-- the largest possible, on a grid that is finest near zero.
priors as (
    select
        steps.step,
        power(steps.step / 100, 2) as spread,
        pool.prior_mean * (power(100 / steps.step, 4) - 1) as prior_wins,
        (1 - pool.prior_mean) * (power(100 / steps.step, 4) - 1) as prior_losses
    from steps
    cross join pool
),

-- A likelihood, unlike a variance of the rates, is not misled when losers are stopped early.
likelihoods as (
    select
        priors.step,
        priors.spread,
        sum(cast(seen.models * (
            lgamma(priors.prior_wins + seen.wins)
            - lgamma(priors.prior_wins)
            + lgamma(priors.prior_losses + seen.losses)
            - lgamma(priors.prior_losses)
            - lgamma(priors.prior_wins + priors.prior_losses + seen.wins + seen.losses)
            + lgamma(priors.prior_wins + priors.prior_losses)
        ) as decimal(38, 9))) as log_likelihood
    from priors
    cross join distinct_records as seen
    group by priors.step, priors.spread
),

-- The factor `step` makes every spread equally likely beforehand.
weights as (
    select
        step,
        spread,
        step * exp(cast(log_likelihood - max(log_likelihood) over () as double)) as weight
    from likelihoods
),

-- The mean, since the likeliest spread can be zero, and would give intervals of no width.
posterior as (
    select
        {{ attrition.ordered_aggregate('sum', 'weight * spread * spread', 'step') }}
        / {{ attrition.ordered_aggregate('sum', 'weight', 'step') }} as correlation
    from weights
)

select
    pool.n,
    pool.hit_rate,
    pool.full_hit_share,
    pool.flips_each,
    (1 / posterior.correlation - 1) / pool.flips_each as prior_predictions
from pool
cross join posterior
