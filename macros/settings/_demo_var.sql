{#- The demo's vars. They stand here because vars in the package's dbt_project.yml would reach every user's project. -#}
{% macro _demo_var(name) %}
    {% set inputs = {
        'labelcert_predictions': 'labelcert_demo_predictions',
        'labelcert_human_labels': 'labelcert_demo_answers',
        'labelcert_items': 'labelcert_demo_items',
        'labelcert_probabilities': 'labelcert_demo_probabilities',
    } %}
    {% if name in inputs %}
        {{ return(ref(inputs[name])) }}
    {% endif %}
    {% set weekly = {'task': 'moderation', 'since': '2026-01-05', 'max_missing': 0.05} %}
    {{ return({
        'labelcert_seed': 'demo',
        'labelcert_budget': 600,
        'labelcert_queue_size': 200,
        'labelcert_periods_complete': true,
        'labelcert_contracts': [
            {'id': 'review_accuracy', 'task': 'reviews', 'kind': 'selective_risk', 'error': 0.1},
            {'id': 'review_rates', 'task': 'reviews', 'kind': 'ppi', 'sample_size': 200},
            {'id': 'judge_accuracy', 'task': 'traces', 'kind': 'selective_risk', 'error': 0.1},
            {'id': 'success_rate', 'task': 'traces', 'kind': 'ppi'},
            {'id': 'ticket_cascade', 'task': 'tickets', 'kind': 'selective_risk', 'error': 0.1,
                'source': ['small', 'large']},
            {'id': 'daily_tickets', 'task': 'daily', 'kind': 'selective_risk', 'error': 0.1, 'window': 5, 'since': 1},
            {'id': 'tone_alt_test', 'task': 'tone', 'kind': 'alt_test', 'sample_size': 200},
            {'id': 'tone_spread', 'task': 'tone', 'kind': 'distributional', 'max_distance': 0.3, 'sample_size': 200},
            dict(weekly, id='toxic_accuracy', kind='selective_risk', error=0.1),
            dict(weekly, id='toxic_posts', kind='ppi', labels=['toxic'], segment_by=['country']),
            dict(weekly, id='toxic_month', kind='ppi', labels=['toxic'], segment_by=['country'], window=4),
            dict(weekly, id='toxic_views', kind='ppi', labels=['toxic'], weight='views'),
        ],
    }.get(name)) }}
{% endmacro %}
