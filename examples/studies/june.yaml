# The whole globe in the mean winds of June, with SAPRC-99. The cities' rates are invented.
# The weather is netcdf_files/NCEP_06_climo.nc in NCAR's geocat-datafiles:
#   mpirun hetchem june.yaml --met NCEP_06_climo.nc
title: Six cities in June
weather: {}
time:
  start: 1998-06-15 12:00         # a climatology has no date, and the sun needs one
  duration: 1 day
  step: 20 min
emissions:
  - points: cities.csv
output: {species: [O3, NO2, CO], every: 6 h, air: [height, temperature, water]}
