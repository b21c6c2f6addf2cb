# A stack in a uniform wind with constant mixing, which has an exact solution.
#   hetchem plume.yaml
title: A stack's plume
grid: {cells: [100, 1, 60], size: [10 km, 100 m, 600 m]}
air: {lapse_rate: 34.163 K/km}    # the rate at which the air's density is the same at all heights
wind: {speed: 5, heading: 0, meander: 0, updraft: 0}
time: {duration: 40 min, step: 10}
chemistry: {mechanism: tracers.kpp}
emissions:
  - points: plume.csv
mixing: 5                         # m2 s-1
deposition: {STICKY: 2 cm/s}
output: {every: 40 min, air: [density], budget: true}
