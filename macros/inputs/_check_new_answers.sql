{% macro _check_new_answers(new_answers) %}
    {% for found in labelcert._rows('select * from ' ~ new_answers ~ ' where label_key <> other_label_key limit 1') %}
        {% do labelcert._refuse(
            "labelcert_human_labels has two answers by '" ~ found.annotator_id ~ "' for item '" ~ found.item_id ~ "', '"
            ~ found.label_key ~ "' and '" ~ found.other_label_key ~ "', and no time tells which came first; "
            ~ "remove one, or add labeled_at"
        ) %}
    {% endfor %}
{% endmacro %}
