# The worked example of Schultz, Amor and Guesgen (2009): a room is warm if it has a warm light,
# and no light of another colour temperature.
version: 1
name: Warm room
relations: {light: 1, in: 2, warm: 1}
constraints:
  - name: warm room
    left:
      select: R
      exists: warm+(Y)
      not exists: warm-(Y')
      given: light+(Y) and in+(Y, R)
    is: subset
    right: warm+
