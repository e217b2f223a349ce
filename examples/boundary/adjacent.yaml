# Symmetry, as Schultz, Amor and Guesgen (2009) state it.
version: 1
name: Adjacent rooms
relations: {adjacent: 2}
constraints:
  - name: symmetry
    left:
      select: X, Y
      exists: adjacent+(Y, X)
    is: subset
    right: adjacent+
