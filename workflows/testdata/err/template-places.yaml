x-shared: &shared "shared {{ wrong_in_anchor }}"
steps:
  places:
    kind: ask
    ask: multi
    preface: |
      A first line.

        Indented {{ wrong_in_literal }} and {{ wrong_again }}
    question: >- # wrong
      Folded over
      {% if wrong_in_folded %}two{% endif %} lines
    options:
      - plain {{ wrong_in_plain }}
      - 'it''s {{ ''a'' ~ wrong_in_single }}'
      - "\u00e9\t\"q\"\n{{ \"\\n\" ~ not_in_double }}"
      - "żółć 😀 {{ wrong_after_wide }}"
      - "first line \
         second {{ wrong_on_second }}"
      - *shared
      - !!str "{{ wrong_after_tag }}"
entry: places
