description: Refunds: who approves them
