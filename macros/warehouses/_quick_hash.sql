{#-
    The engine's own 64-bit hash of some text expressions and, optionally, a double. No result depends on its value:
    it only decides whether a slower, exact comparison can be skipped.
-#}
{% macro _quick_hash(texts, number=none) %}
    {% set nan = "cast('nan' as " ~ labelcert._type('double') ~ ')' %}
    {{ return(adapter.dispatch('_quick_hash', 'labelcert')(texts, number and 'coalesce(' ~ number ~ ', ' ~ nan ~ ')')) }}
{% endmacro %}

{% macro default___quick_hash(texts, number) -%}
    hash({{ texts | join(', ') }}{{ ', ' ~ number if number }})
{%- endmacro %}

{% macro postgres___quick_hash(texts, number) -%}
    {% for text in texts %}hashtextextended({{ text }}, {% endfor -%}
    {{ 'hashfloat8extended(' ~ number ~ ', 0)' if number else 0 }}{{ ')' * texts | length }}
{%- endmacro %}

{% macro spark___quick_hash(texts, number) -%}
    xxhash64({{ texts | join(', ') }}{{ ', ' ~ number if number }})
{%- endmacro %}

{% macro bigquery___quick_hash(texts, number) -%}
    farm_fingerprint(to_json_string(struct({{ texts | join(', ') }}{{ ', ' ~ number if number }})))
{%- endmacro %}
