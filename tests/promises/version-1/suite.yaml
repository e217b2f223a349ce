version: 1
name: Till
model: model.yaml
planned: 06794be62cd5
cases:
- id: pay-537cd7f4b11a
  planned: b29c53b983bf
  steps:
  - event: sign in
    findings:
      password: right
    expect:
      signed in: established
  - event: pay
    findings:
      action: pay
    expect:
      paid: established
      signed in: established
- id: mistype-2779f48a9635
  planned: 380592cfe28d
  steps:
  - event: mistype
    findings:
      password: wrong
    expect:
      refused: established
