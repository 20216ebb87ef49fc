version: 2

sources:
  - name: raw
    schema: main
    tables:
      - name: responses
        description: The model's chat completion for each sentence, as JSON.
      - name: answers
        description: The answers to the queue so far.
