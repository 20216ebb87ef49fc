{#- A view on DuckDB or Postgres, replaced in one statement. dbt's own takes four there, and one elsewhere. -#}
{% materialization labelcert_view, default %}
    {% do labelcert._open_ledgers() %}
    {% set relation, existing = this.incorporate(type='view'), load_cached_relation(this) %}
    {% set is_replaced = existing and existing.is_view
        and (adapter.type() == 'duckdb' or labelcert._keeps_columns(existing)) %}
    {% set statements = [] if is_replaced else labelcert._make_way(existing) %}
    {% do statements.append(labelcert._or_replace(get_create_view_as_sql(relation, compiled_code))) %}
    {{ return(labelcert._send(relation, existing, statements, is_empty=labelcert._has_nothing_to_add())) }}
{% endmaterialization %}
