{#-
    Stop a build unless the warehouse's random numbers are Python's. The ids have characters of one to four bytes, and
    their numbers include one with leading zeros and one with the highest bit set.
-#}
{% macro _check_random_numbers() %}
    {% set known = [] %}
    {% for item_id in ['007', 'Item 2', "it's \\ here ", 'café', '日本語', '😀'] %}
        {% do known.append({'item_id': item_id, 'expected': labelcert._python().random_number('salt', item_id)}) %}
    {% endfor %}
    {% set findings %}
        select 'other random numbers' as problem, item_id, expected, found
        from (
            select item_id, expected, {{ labelcert._random_number("'salt'", 'item_id') }} as found
            from ({{ labelcert._values(known, {'item_id': 'string', 'expected': 'bigint'}) }}) as known
        ) as compared
        where found is null or found <> expected
        order by expected
    {% endset %}
    {% do labelcert._refuse_any(findings) %}
{% endmacro %}
