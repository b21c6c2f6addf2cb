# Sod's (1978) shock tube.
cells: [256, 4, 4]
boundaries: {x: outflow}
duration: 0.25
gamma: 1.4
regions:
  - {density: 0.125, pressure: 0.1}
  - {box: {x: [0, 0.5]}, density: 1, pressure: 1}
