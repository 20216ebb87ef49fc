{#- Stop a build if the query finds a row. Its `problem` names a message, which its other columns and `details` fill. -#}
{% macro _refuse_any(findings, details={}) %}
    {% for found in (labelcert._rows(findings) if labelcert._is_running() else []) | sort(attribute='problem') %}
        {% do labelcert._refuse(labelcert._python().message(found.problem, dict(details, **found))) %}
    {% endfor %}
{% endmacro %}
