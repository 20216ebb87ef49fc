{#-
    The planned frames whose items the ledger lacks. One statement copies a frame, so a killed build leaves all of its
    items or none, and the next build takes over those that it finds.
-#}
{% macro _frames_to_copy(plan) %}
    {% set frames = labelcert._new_frames(plan) %}
    {% if not frames %}
        {{ return([]) }}
    {% endif %}
    {% set copied = labelcert._rows(
        'select distinct frame_id from ' ~ labelcert._ledger(model.name) ~ ' as frame_items where '
        ~ labelcert._is_one_of(frames)
    ) %}
    {{ return(frames | rejectattr('frame_id', 'in', copied | map(attribute='frame_id') | list) | list) }}
{% endmacro %}
