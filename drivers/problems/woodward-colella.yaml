# Two blast waves between walls (Woodward and Colella 1984).
cells: [400, 4, 4]
boundaries: {x: wall}
duration: 0.038
gamma: 1.4
regions:
  - {density: 1, pressure: 0.01}
  - {box: {x: [0, 0.1]}, pressure: 1000}
  - {box: {x: [0.9, 1]}, pressure: 100}
