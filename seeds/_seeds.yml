version: 2

seeds:
  - name: labelcert_demo_reviews
    description: Synthetic reviews. An LLM's sentiment labels are good where it is sure.
    config:
      enabled: "{{ project_name == 'labelcert' }}"
    columns:
      - name: item_id
        description: The item's number within its story.
      - name: label
        description: The model's label.
      - name: confidence
        description: The model's confidence.
      - name: true_label
        description: The synthetic answer that stands in for a person's.

  - name: labelcert_demo_traces
    description: Synthetic agent traces. A judge that is always sure leans to success.
    config:
      enabled: "{{ project_name == 'labelcert' }}"
    columns:
      - name: item_id
        description: The item's number within its story.
      - name: label
        description: The model's label.
      - name: true_label
        description: The synthetic answer that stands in for a person's.

  - name: labelcert_demo_tickets
    description: Synthetic support tickets, for a cascade of a cheap and a strong model.
    config:
      enabled: "{{ project_name == 'labelcert' }}"
    columns:
      - name: item_id
        description: The item's number within its story.
      - name: small_label
        description: The cheap model's label.
      - name: small_confidence
        description: Its confidence.
      - name: large_label
        description: The label that the strong model gives if the ticket is escalated.
      - name: large_confidence
        description: Its confidence.
      - name: true_label
        description: The synthetic answer that stands in for a person's.

  - name: labelcert_demo_tone
    description: Synthetic replies whose tone is a matter of opinion.
    config:
      enabled: "{{ project_name == 'labelcert' }}"
    columns:
      - name: item_id
        description: The item's number within its story.
      - name: rude_probability
        description: The model's probability that the reply is rude.
      - name: answer_1
        description: The answer of synthetic annotator 1.
      - name: answer_2
        description: The answer of synthetic annotator 2.
      - name: answer_3
        description: The answer of synthetic annotator 3.

  - name: labelcert_demo_moderation
    description: Twelve weeks of synthetic posts, with a toxicity classifier's labels.
    config:
      enabled: "{{ project_name == 'labelcert' }}"
    columns:
      - name: item_id
        description: The item's number within its story.
      - name: week
        description: The Monday of the post's week.
      - name: country
        description: Where the post was made.
      - name: views
        description: How often it was seen.
      - name: label
        description: The model's label.
      - name: confidence
        description: The model's confidence.
      - name: true_label
        description: The synthetic answer that stands in for a person's.
