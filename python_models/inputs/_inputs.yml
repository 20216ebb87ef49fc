version: 2

models:
  - name: labelcert_int_vocabulary
    description: Every spelling of a label in the inputs. Python compares them, since warehouses fold case differently.
    columns:
      - name: task
        data_type: string
        description: "{{ doc('labelcert_task') }}"
      - name: spelling
        data_type: string
        description: "{{ doc('labelcert_spelling') }}"
      - name: label_key
        data_type: string
        description: The label in the form in which it is compared, after aliases, or NULL for an abstention or a skip.
      - name: label
        data_type: string
        description: The spelling that results show for this key.
      - name: is_accepted
        data_type: boolean
        description: >-
          Whether an answer with this spelling is read. It is not if the label is neither declared nor given by a
          source.
