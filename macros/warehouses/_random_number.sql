{#- The first 52 bits of md5(salt:item_id), equal on every warehouse. Its twin is labelcert.engine.keys. -#}
{% macro _random_number(salt, item_id) %}
    {{ return(adapter.dispatch('_md5_bits', 'labelcert')(salt ~ " || ':' || " ~ item_id)) }}
{% endmacro %}

{% macro default___md5_bits(text) -%}
    cast('0x' || substr(md5({{ text }}), 1, 13) as bigint)
{%- endmacro %}

{% macro postgres___md5_bits(text) -%}
    cast(cast('x' || substr(md5({{ text }}), 1, 13) as bit(52)) as bigint)
{%- endmacro %}

{% macro spark___md5_bits(text) -%}
    cast(conv(substr(md5({{ text }}), 1, 13), 16, 10) as bigint)
{%- endmacro %}

{#- Snowflake's reference for TO_DECIMAL reads lower-case digits with this format, one X to a digit. -#}
{% macro snowflake___md5_bits(text) -%}
    to_number(substr(md5({{ text }}), 1, 13), 'XXXXXXXXXXXXX')
{%- endmacro %}

{% macro bigquery___md5_bits(text) -%}
    cast('0x' || substr(to_hex(md5({{ text }})), 1, 13) as int64)
{%- endmacro %}
