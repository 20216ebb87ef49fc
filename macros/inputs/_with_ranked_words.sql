{#- The predictions' columns, in which a confidence that is a word of labelcert_confidence_order reads as its rank. -#}
{% macro _with_ranked_words(columns) %}
    {% set order = 'confidence' in columns and labelcert._settings().confidence_order %}
    {% if not order or modules.re.match('double|float|real|dec|num|fixed', columns.confidence.type) %}
        {{ return(columns) }}
    {% endif %}
    {% set text = labelcert._as_text(columns, 'confidence') %}
    {% set ranked -%}
        case lower(trim({{ text }}))
            {%- for word in order %}
            when {{ labelcert._python().literal(word) }} then '{{ loop.index }}'
            {%- endfor %}
            else {{ text }}
        end
    {%- endset %}
    {% set changed = columns.copy() %}
    {% do changed.update({'confidence': {'name': ranked, 'type': 'text'}}) %}
    {{ return(changed) }}
{% endmacro %}
