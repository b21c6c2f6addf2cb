# Made-up chemistry with every gas-phase reaction type that MICM evaluates itself, and every optional parameter.
version: 1.4.0
name: every type
species:
  - {name: M, is third body: true}
  - {name: O2, "constant mixing ratio [mol mol-1]": 0.21}
  - {name: H2O, "constant concentration [mol m-3]": 0.4}
  - {name: NO}
  - {name: NO2}
  - {name: N2O5, "molecular weight [kg mol-1]": 0.108}
  - {name: HNO3}
  - {name: OH}
  - {name: CO}
  - {name: RO2}
  - {name: RO}
  - {name: RONO2}
  - {name: a-pinene}
phases:
  - name: gas
    species:
      - {name: M}
      - {name: O2}
      - {name: H2O}
      - {name: NO}
      - {name: NO2}
      - {name: N2O5, "diffusion coefficient [m2 s-1]": 1.1e-5}
      - {name: HNO3}
      - {name: OH}
      - {name: CO}
      - {name: RO2}
      - {name: RO}
      - {name: RONO2}
      - {name: a-pinene}
reactions:
  - type: ARRHENIUS
    gas phase: gas
    A: 7.0e6
    B: -0.7
    C: 440
    D: 298
    E: 2.0e-6
    reactants: [{species name: a-pinene}, {species name: OH}]
    products: [{species name: RO2, coefficient: 0.9}, {species name: CO, coefficient: 0.1}]
  - type: ARRHENIUS
    gas phase: gas
    A: 1.2e3
    Ea: -7.3e-21
    reactants: [{species name: NO, coefficient: 2}, {species name: O2}]
    products: [{species name: NO2, coefficient: 2}]
  - type: TROE
    gas phase: gas
    k0_A: 6.5e5
    k0_B: -3.1
    k0_C: 40
    kinf_A: 1.7e7
    kinf_B: 0.3
    kinf_C: -25
    Fc: 0.45
    N: 1.3
    reactants: [{species name: OH}, {species name: NO2}]
    products: [{species name: HNO3}]
  - type: TERNARY_CHEMICAL_ACTIVATION
    gas phase: gas
    k0_A: 9.0e4
    k0_B: 0.6
    k0_C: 15
    kinf_A: 2.1e7
    kinf_B: 6.1
    kinf_C: -30
    Fc: 0.7
    N: 0.8
    reactants: [{species name: OH}, {species name: CO}]
    products: [{species name: RO2}]
  - type: TERNARY_CHEMICAL_ACTIVATION_JPL19
    gas phase: gas
    k0_A: 2.5e4
    k0_B: -2.1
    k0_C: 12
    k0_D: 290
    kinf_A: 6.6e5
    kinf_B: 1.3
    kint_A: 1.1e5
    kint_B: 0.9
    kint_C: -65
    kint_D: 310
    Fc: 0.5
    N: 1.2
    reactants: [{species name: OH}, {species name: CO}]
    products: [{species name: RO}]
  - type: BRANCHED_NO_RO2
    name: peroxy
    gas phase: gas
    X: 1.6e6
    Y: -360
    a0: 0.2
    n: 9
    reactants: [{species name: RO2}, {species name: NO}]
    alkoxy products: [{species name: RO}, {species name: NO2}]
    nitrate products: [{species name: RONO2}]
  - type: TUNNELING
    gas phase: gas
    A: 5.0e9
    B: 9750
    C: 1.0e8
    reactants: [{species name: RO2}]
    products: [{species name: OH}]
  - type: SURFACE
    name: uptake
    gas phase: gas
    reaction probability: 0.02
    gas-phase species: N2O5
    gas-phase products: [{species name: HNO3, coefficient: 2}]
  - type: PHOTOLYSIS
    name: jNO2->NO
    gas phase: gas
    scaling factor: 1.5
    reactants: [{species name: NO2}]
    products: [{species name: NO}]
  - type: EMISSION
    name: source
    gas phase: gas
    scaling factor: 2
    products: [{species name: OH}]
  - type: FIRST_ORDER_LOSS
    name: deposition
    gas phase: gas
    scaling factor: 0.5
    reactants: [{species name: HNO3}]
  - type: USER_DEFINED
    name: hydrolysis
    gas phase: gas
    scaling factor: 3
    reactants: [{species name: RONO2}, {species name: H2O}]
    products: [{species name: HNO3}]
  - type: ARRHENIUS
    gas phase: gas
    A: 2.0e-5
    reactants: [{species name: RO}, {species name: M}]
    products: [{species name: CO}, {species name: M}]
