nodes: []
