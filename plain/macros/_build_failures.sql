{#-
    A job that has stopped must not leave the gate open. The table is named without `source`, since dbt holds back only
    the models that lie downstream of all that a test reads.
-#}
{% macro _build_failures(beside) -%}
    {%- set hours = var('labelcert_max_hours', 25) -%}
    {%- if hours is not number or hours <= 0 -%}
        {%- do labelcert._refuse('labelcert_max_hours is ' ~ hours ~ '; give a number of hours, such as 25') -%}
    {%- endif -%}
    {%- set now = "cast('" ~ run_started_at.strftime('%Y-%m-%d %H:%M:%S') ~ "' as timestamp)" -%}
    union all
    select 'the last labelcert build is older than labelcert_max_hours' as failure
    from (select max(built_at) as built_at from {{ beside.replace_path(identifier='labelcert_built') }}) as last_build
    where built_at is null or {{ dbt.datediff('built_at', now, 'minute') }} > {{ hours * 60 }}
{%- endmacro %}
