unit_tests:
  - name: labelcert_a_design_draws_its_stretch_of_the_order
    model: labelcert_sample
    config: &in_this_project
      enabled: "{{ project_name == 'labelcert' }}"
    given:
      - input: ref('labelcert_certificates')
        rows: []
      - input: ref('labelcert_int_decisions')
        rows:
          - {record: test, contract_id: c, period: p, source: s, task: t, reading: "1", annotators_per_item: 1}
          - &design
            record: design
            contract_id: c
            period: p
            source: s
            stratum_items: 40
            stratum: all
            pool_key: k
            spelling: a
            band: 0
            segment: all
            weight_class: 0
            earlier_class: -1
            subgroup: 0
            first_number: 10
            last_number: 10
            answer_state: closed
          - {<<: *design, first_number: 20, last_number: 25, answer_state: hidden}
      - input: ref('labelcert_cache_pool')
        format: csv
        rows: |
          pool_key,item_id,label,band,segment,weight_class,earlier_class,subgroup,random_number
          k,first,a,0,all,0,-1,0,10
          k,unread,a,0,all,0,-1,0,20
          k,too_far,a,0,all,0,-1,0,30
          k,other_cell,a,1,all,0,-1,0,10
      - input: ref('labelcert_int_human_labels')
        format: csv
        rows: |
          task,reading,annotators_per_item,item_id,label,is_reference
          t,1,1,first,b,true
          t,1,1,unread,b,true
    expect:
      rows:
        - {item_id: first, inclusion_probability: 0.05, human_label: b}
        - {item_id: unread, inclusion_probability: 0.05, human_label: null}

  - name: labelcert_a_census_has_exact_counts_and_unresolved_items_raise_the_bound
    model: labelcert_confusion
    config: *in_this_project
    given:
      - input: ref('labelcert_int_decisions')
        rows:
          - {record: test, contract_id: c, period: p, source: s, items_in_frame: 4, normal_quantile: 1.645,
             stands_for_frame: true}
      - input: ref('labelcert_sample')
        format: csv
        rows: |
          contract_id,period,source,machine_label,human_label,inclusion_probability
          c,p,s,a,a,1
          c,p,s,a,a,1
          c,p,s,b,a,1
          c,p,s,b,,1
    expect:
      rows:
        - {machine_label: a, human_label: a, weighted_count: 2, lower_bound: 2, upper_bound: 2}
        - {machine_label: b, human_label: a, weighted_count: 1, lower_bound: 1, upper_bound: 2}

  - name: labelcert_a_reference_label_is_a_majority_that_no_answer_can_change
    model: labelcert_int_human_labels
    config: *in_this_project
    given:
      - input: ref('labelcert_int_plan')
        rows:
          - {task: t, reading: "1", annotators_per_item: 3}
      - input: ref('labelcert_stg_answers')
        rows: []
      - input: ref('labelcert_int_vocabulary')
        rows:
          - {task: t, label_key: a, label: A}
          - {task: t, label_key: b, label: B}
      - input: ref('labelcert_int_answers')
        format: csv
        rows: |
          task,reading,item_id,label_key,answer_rank
          t,1,two_agree,a,1
          t,1,two_agree,a,2
          t,1,undecided,a,1
          t,1,undecided,b,2
          t,1,fourth_is_ignored,b,1
          t,1,fourth_is_ignored,a,2
          t,1,fourth_is_ignored,b,3
          t,1,fourth_is_ignored,a,4
    expect:
      rows:
        - {item_id: two_agree, label: A, is_reference: true}
        - {item_id: fourth_is_ignored, label: B, is_reference: true}
