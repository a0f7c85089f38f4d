descripton: Each slip gives one error, and what it was meant to be is still checked
varz:
  count: {type: number, defualt: 0}
steps:
  draft:
    kind: llm
    promt: "Count to {{ vars.count }} for {{ run.usr }}"
    output_field: [{name: summary, type: string}]
    on_eror: branch
    temperature: 0
  review:
    kind: approval
    message: "{{ draft.summary }}"
    approvers: {role: admin}
    expires_in: 2d
edgs:
  - {from: start, to: draft}
  - {from: draft, to: review}
  - {from: draft, to: end, kind: error}
  - {form: review, to: end, branch: approved}
  - {from: review, to: end, brnch: rejected}
  - {from: review, to: end, branch: timed_out}
