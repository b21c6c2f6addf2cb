title: Two stacks in a steady westerly
weather: wrf.nc
time: {duration: 2 h}
transport: {ppb: [NO2]}
initial: {O3: 30}
emissions:
  - points: stacks.csv
  - flux: {ISOPRENE: 1e-8}
output: {file: study.nc, species: [O3, NO2], every: 30 min, means: [O3], stations: stations.csv, budget: true}
