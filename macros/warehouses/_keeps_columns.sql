{#-
    Whether a table or view on Postgres has the columns that the current model gives, and so can stay. A table that is
    published for replication cannot, since it refuses a delete. One query serves a whole schema.
-#}
{% macro _keeps_columns(existing) %}
    {% if flags.FULL_REFRESH or (model.name == 'labelcert_queue' and labelcert._settings().queue_columns) %}
        {{ return(false) }}
    {% endif %}
    {% set python, declared = labelcert._python(), [] %}
    {% for name, type in labelcert._column_types(model.name).items() %}
        {% do declared.append(name ~ ' ' ~ type) %}
    {% endfor %}
    {% set listing %}
        select
            relname as table_name,
            string_agg(
                attname || ' ' || replace(format_type(atttypid, atttypmod), ' without time zone', ''), ', '
                order by attnum
            ) as column_list
        from pg_attribute
        inner join pg_class on attrelid = pg_class.oid
        inner join pg_namespace on relnamespace = pg_namespace.oid
        where
            nspname = {{ python.literal(existing.schema) }} and attnum > 0 and not attisdropped
            and (nspname, relname) not in (select schemaname, tablename from pg_publication_tables)
        group by relname
    {% endset %}
    {% set found = python.rows_once(listing, invocation_id) %}
    {{ return({'table_name': existing.identifier, 'column_list': declared | join(', ')} in found) }}
{% endmacro %}
