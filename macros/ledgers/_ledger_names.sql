{% macro _ledger_names() %}
    {{ return([
        'labelcert_ledger_frame_items',
        'labelcert_ledger_frames',
        'labelcert_ledger_answers',
        'labelcert_ledger_looks',
        'labelcert_ledger_requests',
        'labelcert_ledger_tiers',
        'labelcert_certificate_history',
        'labelcert_imported_answers',
    ]) }}
{% endmacro %}
