agents: [triage]
entry: triage
