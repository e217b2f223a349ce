version: 1
name: Till
measure: risk
cost: {case: 10, step: 2, write: 5, unit: min}
root:
  events:
    - id: in
      event: sign in
      probability: 50%
      impact: 20
      findings: {password: right}
      expect: [signed in]
      events:
        - {id: paid, event: pay, impact: 120, tags: [money], findings: {action: pay}, expect: [signed in, paid]}
    - {id: refused, event: mistype, probability: 2/5, impact: 50, findings: {password: wrong}, expect: [refused]}
    - {unknown: true, probability: rest, impact: high}
