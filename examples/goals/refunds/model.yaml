version: 1
name: Refunds
measure: risk
root:
  events:
    - event: say hello
      impact: low
      output: {contains: Hello}
      events:
        - event: return a kettle
          probability: 80%
          impact: medium
          findings: {order: kettle}
          output: {contains: paid 30}
        - event: return what was never bought
          impact: high
          findings: {order: piano}
          output: {contains: cannot}
