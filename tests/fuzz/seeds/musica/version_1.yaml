version: 1.0.0
species: &all [{name: A}, {name: B}]
phases: [{name: gas, species: *all}]
reactions:
- {type: BRANCHED, X: 1, Y: 2, a0: 0.5, n: 3, reactants: [A], alkoxy products: [B], nitrate products: []}
- {type: SURFACE, name: s, gas-phase species: A, gas-phase products: [{name: B, coefficient: 2}]}
- {type: TAYLOR_SERIES, taylor coefficients: [1, 2], reactants: [B], products: [A]}
- type: LAMBDA_RATE_CONSTANT
  lambda function: "[](double T, double P) { auto x = 1/2; return T > 9 ? std::pow(P, x) : -exp(T); }"
  reactants: [A]
  products: [B]
