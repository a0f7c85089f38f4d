steps:
  mistakes:
    kind: ask
    ask: multi
    question: |
      Fine so far.
      {% for x in input.message %}{% endfor %}
    preface: {{ input.message }}
    options:
      - "{{ input.message | uper }}"
      - "{{ input.message.split() }}"
      - "{{ 2 * 3 }}"
      - "Hello {{ input.message"
      - "{% if input.message %}open"
      - {{ input.message }}
entry: mistakes
