{#- The frames that the plan is to freeze. The models that ask share one query. -#}
{% macro _new_frames(plan) %}
    {{ return(labelcert._rows(
        'select distinct frame_id, salt, task, period, source, model_version, prompt_version, attributes, parent_key, '
        ~ 'reading, donor_id, first_part, vote_labels from ' ~ plan ~ ' where is_new order by frame_id',
        once=true
    )) }}
{% endmacro %}
