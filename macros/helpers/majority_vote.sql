{#- A query with each item's commonest label among several runs or sources, and the share that gave it as confidence. -#}
{% macro majority_vote(predictions, source='vote', by=[]) %}
    {{ return(adapter.dispatch('majority_vote', 'labelcert')(predictions, source, [by] if by is string else by)) }}
{% endmacro %}

{% macro default__majority_vote(predictions, source, by) -%}
    {%- set keys = (by + ['item_id']) | join(', ') -%}
    {%- set string, double = labelcert._type('string'), labelcert._type('double') -%}
    with spelled as (
        select {{ keys }}, nullif({{ labelcert._trim('cast(label as ' ~ string ~ ')') }}, '') as spelling
        from {{ predictions }}
    ),

    keyed as (
        select {{ keys }}, spelling, {{ labelcert._comparable('spelling') }} as vote_key
        from spelled
    ),

    tallies as (
        select
            {{ keys }},
            vote_key,
            coalesce(min(case when lower(spelling) = vote_key then spelling end), min(spelling)) as first_spelling,
            count(*) as votes
        from keyed
        group by {{ keys }}, vote_key
    ),

    ranked as (
        select
            {{ keys }},
            first_spelling,
            votes,
            sum(votes) over (partition by {{ keys }}) as all_votes,
            row_number() over (
                partition by {{ keys }}
                order by case when vote_key is null then 1 else 0 end, votes desc, vote_key
            ) as vote_rank
        from tallies
    )

    select
        {{ keys }},
        cast({{ labelcert._literal(source) }} as {{ string }}) as source,
        first_spelling as label,
        case
            when first_spelling is not null then cast(votes as {{ double }}) / cast(all_votes as {{ double }})
        end as confidence
    from ranked
    where vote_rank = 1
{%- endmacro %}
