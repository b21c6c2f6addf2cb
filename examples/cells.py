"""An hour of SAPRC-99 in four cells of a city's air, each at its own temperature."""

import numpy as np

import hetchem

mechanism = hetchem.Mechanism("saprc99")
solver = hetchem.Solver(mechanism, inputs=["TEMP"])

inputs = {"TEMP": np.array([280.0, 290.0, 300.0, 310.0])}
concentrations = mechanism.initial_state(inputs)  # shaped (cell, species)
solver.solve(concentrations, 3600, start=12 * 3600, inputs=inputs)

air = hetchem.to_xarray(mechanism, concentrations, "TEMP", coords=inputs)
for temperature in inputs["TEMP"]:
    print(f"{temperature:g} K: {air.O3.sel(TEMP=temperature).item():.17g} molecule cm-3 of ozone")
