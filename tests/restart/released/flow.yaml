cells: [16, 4, 1]
boundaries: {x: outflow}
duration: 1e-3
every: 2.5e-4
gamma: 1.4
molar_mass: 0.029
chemistry: {mechanism: chapman, set: {SUN: 1}}
regions:
  - {density: 0.125, pressure: 1e4, species: {O3: 4e-8, O: 1e-8}}
  - {box: {x: [0, 0.5]}, density: 1, pressure: 1e5, species: {O3: 1e-6, O: 1e-7}}
