{#-
    A pre-hook for the models whose joins Postgres misjudges. It takes a filter on a window function, or a join on many
    columns, to leave almost no rows. It then picks a nested loop, or a merge on the task alone, which take quadratic
    time. A hash join is safe under a wrong guess. A cross join still needs a loop, whose penalty would set off the JIT
    compiler.
-#}
{% macro _planner_settings() %}
    {{ return(adapter.dispatch('_planner_settings', 'labelcert')()) }}
{% endmacro %}

{% macro default___planner_settings() %}{% endmacro %}

{% macro postgres___planner_settings() -%}
    set local enable_nestloop = off; set local enable_mergejoin = off; set local jit = off
{%- endmacro %}
