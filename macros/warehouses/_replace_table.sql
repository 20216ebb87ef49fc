{#-
    The statements that put a query's rows in place of the current model's, so that readers never find the table missing.
    Only Spark's plain tables cannot do that. Where Postgres drops a table, its readers wait for the transaction.
-#}
{% macro _replace_table(relation, existing, sql) %}
    {% set warehouse, is_table = adapter.type(), existing and not existing.is_view %}
    {#- Postgres runs the query of an insert in one process, which would slow the pass over all predictions. -#}
    {% if is_table and warehouse == 'postgres' and model.name != 'labelcert_int_slices'
        and labelcert._keeps_columns(existing) %}
        {#- The table stays, with its grants and the views on it. The filter puts the delete first, for unique indexes. -#}
        {{ return([
            'with old_rows as (delete from ' ~ relation ~ ' returning 1)\n' ~ labelcert._inserts(relation, [sql])[0]
            ~ '\nwhere (select count(*) from old_rows) >= 0'
        ]) }}
    {% endif %}

    {% set format = config.get('file_format') or ('delta' if warehouse == 'databricks') %}
    {% set is_replaced = is_table and (
        warehouse in ('duckdb', 'snowflake', 'bigquery')
        or (format == 'delta' and existing.is_delta)
        or (format == 'iceberg' and existing.is_iceberg and warehouse == 'spark')
    ) %}
    {% set create = create_table_as(false, relation, sql) %}
    {% set statements = [] if is_replaced else labelcert._make_way(existing) %}
    {% do statements.append(labelcert._or_replace(create) if is_replaced and warehouse == 'duckdb' else create) %}
    {% for index in config.get('indexes') or [] %}
        {% do statements.append(get_create_index_sql(relation, index) or '') %}
    {% endfor %}
    {{ return(statements) }}
{% endmacro %}
