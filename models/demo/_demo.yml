version: 2

models:
  - name: labelcert_demo_predictions
    description: The demo's machine labels. The strong model labels only the tickets that were escalated.
    config:
      enabled: "{{ project_name == 'labelcert' }}"
    columns:
      - name: task
        description: The story.
      - name: period
        description: The week or day, or `all`.
      - name: source
        description: The model.
      - name: model_version
        description: Its version.
      - name: prompt_version
        description: The prompt's version.
      - name: item_id
        description: The item's number within its story.
      - name: label
        description: The model's label.
      - name: confidence
        description: The model's confidence.

  - name: labelcert_demo_answers
    description: Synthetic answers to every request that the last build had made.
    config:
      enabled: "{{ project_name == 'labelcert' }}"
    columns:
      - name: task
        description: The story.
      - name: item_id
        description: The item's number within its story.
      - name: annotator_id
        description: A synthetic annotator.
      - name: label
        description: The answer.
      - name: is_blind
        description: Always true.

  - name: labelcert_demo_items
    description: The posts' segments and weights.
    config:
      enabled: "{{ project_name == 'labelcert' }}"
    columns:
      - name: task
        description: The story.
      - name: item_id
        description: The item's number within its story.
      - name: country
        description: Where the post was made.
      - name: views
        description: How often it was seen.

  - name: labelcert_demo_probabilities
    description: The model's probabilities for the tone of each reply.
    config:
      enabled: "{{ project_name == 'labelcert' }}"
    columns:
      - name: task
        description: The story.
      - name: source
        description: The model.
      - name: item_id
        description: The item's number within its story.
      - name: label
        description: A label.
      - name: probability
        description: The model's probability for the label.
