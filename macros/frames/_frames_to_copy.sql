{#-
    The planned frames whose items the ledger lacks. One statement copies a frame, so a killed build leaves all of its
    items or none, and the next build takes over those that it finds.
-#}
{% macro _frames_to_copy(plan) %}
    {% set frames = labelcert._rows(
        'select distinct frame_id, salt, task, period, source, model_version, prompt_version, attributes, parent_key, '
        ~ 'reading, donor_id, first_part, vote_labels from ' ~ plan ~ ' where is_new order by frame_id'
    ) %}
    {% if not frames %}
        {{ return([]) }}
    {% endif %}
    {% set copied = labelcert._rows(
        'select distinct frame_id from ' ~ labelcert._ledger(model.name) ~ ' as frame_items where '
        ~ labelcert._is_one_of(frames)
    ) %}
    {{ return(frames | rejectattr('frame_id', 'in', copied | map(attribute='frame_id') | list) | list) }}
{% endmacro %}
