{% set predictions = labelcert._input('labelcert_predictions') %}
{% set columns = labelcert._columns(
    'labelcert_predictions', predictions, ['item_id', 'source', 'label'], {'confidence': 'double'}
) %}
{% set closed_before = 'period' in columns and labelcert._settings().closed_before %}
{% set is_date = modules.re.match('[0-9]{4}-[0-9]{2}(-[0-9]{2}|$)', closed_before or '') %}

-- depends_on: {{ ref('labelcert_ledger_seals') }}
select
    {{ labelcert._as_text(columns, 'task', "'default'") }} as task,
    coalesce({{ labelcert._as_text(columns, 'period') }}, 'all') as period,
    {{ labelcert._as_text(columns, 'source') }} as source,
    coalesce({{ labelcert._as_text(columns, 'model_version') }}, '') as model_version,
    coalesce({{ labelcert._as_text(columns, 'prompt_version') }}, '') as prompt_version,
    {{ labelcert._as_text(columns, 'item_id') }} as item_id,
    coalesce({{ labelcert._as_text(columns, 'label') }}, '') as label,
    {{ labelcert._as_number(columns, 'confidence') }} as confidence
from {{ predictions }}
{% if closed_before %}
    {#- On the column as it is stored, so that the warehouse can skip partitions. #}
    where
        {{ columns.period.name }} >= {{ labelcert._python().literal(
            closed_before | int if 'int' in columns.period.type else closed_before
        ) }}
        {#- As text, w10 comes before w9. #}
        {% if modules.re.match('text|string|.*char', columns.period.type) and not is_date %}
            or length({{ columns.period.name }}) > {{ closed_before | length }}
        {% endif %}
{% endif %}
