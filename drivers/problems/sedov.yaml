# One octant of a point explosion. The whole has an energy of 0.851072, which puts the shock at radius t^0.4.
cells: 64
domain: {x: [0, 1.2], y: [0, 1.2], z: [0, 1.2]}
boundaries: {x: wall, y: wall, z: wall}
duration: 1
gamma: 1.4
regions:
  - {density: 1, pressure: 1.0e-5}
  - {sphere: {centre: [0, 0, 0], radius_in_cells: 3.5}, energy: 0.106384}
