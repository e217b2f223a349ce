# Several constraints that bear on each other, with a nested set and a stub.
version: 1
name: Lighting
relations: {in: 2, flame: 1, warm: 1, cool: 1, cosy: 1}
sets:
  quiet: {stub: 1}
  lit:
    select: R
    exists: in(Y, R) and warm(Y)
constraints:
  - {name: flames are warm, left: flame+, is: subset, right: warm+}
  - {name: warm is not cool, left: warm+, is: subset, right: cool-}
  - name: cosy room
    left:
      select: R
      exists: lit(R) and quiet(R)
      important: lit
    is: subset
    right: cosy+
  - name: harsh room
    left:
      select: R
      exists: cool(Y)
      not exists: flame(Y')
      given: in(Y, R)
    is: subset
    right: cosy-
