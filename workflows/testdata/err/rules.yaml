steps:
  test:
    kind: condition
    branches:
      - name: faults
        when:
          all:
            - {left: a, op: "==", right: b}
            - {left: a, right: b}
            - {left: a, op: equals}
            - {left: a, op: empty, right: b}
            - {left: a, op: in, right: "b, c"}
            - {left: a, op: regex, right: "{{ input.message }}"}
            - {left: a, op: regex, right: '^\p{L}+$'}
            - {left: a, op: regex, right: '(?:cat){e<=1}'}
            - {left: a, op: regex, right: 'cat(?!s)'}
            - {left: a, op: regex, right: 'size [9-1]'}
            - {left: input.message, op: equals, right: b}
            - {left: {{ input.message }}, op: empty}
            - {any: [], left: a, op: empty}
            - a == b
      - name: else
edges:
  - {from: start, to: test}
  - {from: test, to: end, branch: faults}
  - {from: test, to: end, branch: else}
