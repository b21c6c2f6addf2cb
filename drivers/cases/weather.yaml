# What changes in city.yaml when a case has weather. The values are of a usual size, and are not measurements.
title: A run in given weather
grid: none
air: none
wind: none
weather: {}
time:
  start: none                     # UTC
  duration: none                  # s
chemistry:
  set:
    rc_n2o5: 0                    # s-1: WRF-Chem's uptake of N2O5 on aerosol
initial:                          # [height, ppb]: short-lived gases are scarce above the boundary layer
  {O3: climatology, CO: [[2 km, 120], [10 km, 80], [16 km, 30], [22 km, 15]], H2O2: [[4 km, 1], [12 km, 0.05]],
   NO: [[2 km, 0.1], [4 km, 0.02]], NO2: [[2 km, 0.5], [4 km, 0.03]], PAN: [[10 km, 0.2], [16 km, 0]],
   SO2: [[2 km, 0.3], [4 km, 0.03]], HCHO: [[2 km, 1], [4 km, 0.3], [12 km, 0.03]], CCHO: [[2 km, 0.4], [4 km, 0]],
   RCHO: [[2 km, 0.1], [4 km, 0]], ALD: [[2 km, 0.5], [4 km, 0]], MEK: [[2 km, 0.2], [4 km, 0]],
   ACET: [[2 km, 1], [10 km, 0.4], [16 km, 0]], KET: [[2 km, 1.2], [10 km, 0.4], [16 km, 0]],
   MEOH: [[2 km, 2], [10 km, 0.6], [16 km, 0]], HCOOH: [[2 km, 0.5], [12 km, 0]], CCO_OH: [[2 km, 0.5], [12 km, 0]],
   ALK1: [[2 km, 1.5], [10 km, 0.6], [16 km, 0]], ETH: [[2 km, 1.5], [10 km, 0.6], [16 km, 0]],
   ALK2: [[2 km, 0.6], [4 km, 0.15], [12 km, 0]], HC3: [[2 km, 1], [4 km, 0.15], [12 km, 0]],
   ALK3: [[2 km, 0.4], [4 km, 0]], ALK4: [[2 km, 0.2], [4 km, 0]], ALK5: [[2 km, 0.1], [4 km, 0]],
   HC5: [[2 km, 0.2], [4 km, 0]], HC8: [[2 km, 0.1], [4 km, 0]], ETHENE: [[2 km, 0.2], [4 km, 0]],
   OL2: [[2 km, 0.2], [4 km, 0]], OLE1: [[2 km, 0.05], [4 km, 0]], OLT: [[2 km, 0.05], [4 km, 0]],
   OLE2: [[2 km, 0.02], [4 km, 0]], OLI: [[2 km, 0.02], [4 km, 0]], ARO1: [[2 km, 0.1], [4 km, 0]],
   TOL: [[2 km, 0.1], [4 km, 0]], ARO2: [[2 km, 0.03], [4 km, 0]], XYL: [[2 km, 0.03], [4 km, 0]],
   ISOPRENE: [[2 km, 0.3], [4 km, 0]], ISO: [[2 km, 0.3], [4 km, 0]], TERP: [[2 km, 0.03], [4 km, 0]],
   METHACRO: [[2 km, 0.1], [4 km, 0]]}
city:                             # a stand-in until the case gives emissions; `place: [LAT, LON]` moves it
  centre: none
  source_depth: none
  dome_depth: none
  excess: none
mixing:
  free: 0.5                       # m2 s-1 at all heights
  peak: [5, 200]                  # m2 s-1 more in the boundary layer, at night and under an overhead sun
  depth: [300, 1500]              # m of that layer, likewise
deposition:                       # m s-1, as over land
  {O3: 0.004, NO2: 0.001, NO3: 0.02, N2O5: 0.02, HONO: 0.005, HNO3: 0.02, HNO4: 0.02, H2O2: 0.005, SO2: 0.005,
   HCHO: 0.003, PAN: 0.002}
output:
  every: 3600                     # s between records
  air: [height]                   # also moles, temperature, pressure, density, water, cos_zenith
  budget: true                    # a table beside the output
