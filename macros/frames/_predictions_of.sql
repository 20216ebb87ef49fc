{#- The live predictions that belong to some frames, duplicates included. `frames` are rows of the plan or ledger. -#}
{% macro _predictions_of(frames, predictions) -%}
    {%- set slice = ['task', 'period', 'source', 'model_version', 'prompt_version'] -%}
    {%- set types = {'frame_id': 'bigint', 'salt': 'string'} -%}
    {%- for column in slice %}{% do types.update({column: 'string'}) %}{% endfor -%}
    select
        frames.frame_id,
        frames.salt,
        frames.task,
        frames.period,
        frames.source,
        predictions.item_id,
        predictions.label,
        predictions.confidence
    from {{ predictions }} as predictions
    inner join ({{ labelcert._values(frames, types) }}) as frames
        {%- for column in slice %}
        {{ 'on' if loop.first else 'and' }} predictions.{{ column }} = frames.{{ column }}
        {%- endfor %}
{%- endmacro %}
