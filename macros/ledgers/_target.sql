{#- How seals name the target that wrote them. It stays the same when the package's schema or aliases change. -#}
{% macro _target() %}
    {{ return(target.name ~ '/' ~ target.schema | lower) }}
{% endmacro %}
