{#- The table that holds an id and its new name while `erase` works. -#}
{% macro _pending_erasure() %}
    {{ return(labelcert._table_of('labelcert_ledger_answers', '__erasing')) }}
{% endmacro %}
