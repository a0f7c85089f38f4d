data:
  missing: data/missing.csv
  outside: data/../bobbin.yaml
  absolute: /data/bank.csv
  chosen: "data/{{ input.message }}.csv"
  sheet: data/bank.xlsx
  blank:
vars:
  score: {type: number, scope: team}
entry: say
steps:
  say: {kind: reply, text: "{{ data.missing.a }} {{ data.other }}"}
