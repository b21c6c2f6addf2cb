# A spherical blast in a periodic box, as in Athena++.
cells: 64
domain: {x: [-0.5, 0.5], y: [-0.5, 0.5], z: [-0.5, 0.5]}
duration: 0.1
gamma: 1.6666666666666667
regions:
  - {density: 1, pressure: 0.1}
  - {sphere: {centre: [0, 0, 0], radius: 0.1}, pressure: 10}
