# What city.yaml gains when a case has weather or a photolysis section.
photolysis:                       # [l, m, n] is l cos(zenith)^m exp(-n / cos(zenith)), in s-1 but for SUN
  SUN: [1, 1, 0]
  # WRF-Chem's names for RADM2, each with the clear-sky fit for that compound or the nearest one in the Master
  # Chemical Mechanism (Saunders et al., Atmos. Chem. Phys. 3, 161, 2003; MCM v3.3.1).
  j(Pj_no2): [1.165e-2, 0.244, 0.267]
  j(Pj_o31d): [6.073e-5, 1.743, 0.474]
  j(Pj_o33p): [4.775e-4, 0.298, 0.080]
  j(Pj_hno2): [2.644e-3, 0.261, 0.288]
  j(Pj_hno3): [9.312e-7, 1.230, 0.307]
  j(Pj_no3o2): [2.485e-2, 0.168, 0.108]
  j(Pj_no3o): [1.747e-1, 0.155, 0.125]
  j(Pj_h2o2): [1.041e-5, 0.723, 0.279]
  j(Pj_ch2om): [6.853e-5, 0.477, 0.323]
  j(Pj_ch2or): [4.642e-5, 0.762, 0.353]
  j(Pj_ch3cho): [7.344e-6, 1.202, 0.417]
  j(Pj_ch3o2h): [7.649e-6, 0.682, 0.279]
  j(Pj_ch3coch3): [7.992e-7, 1.578, 0.271]
  j(Pj_ch3coc2h5): [5.804e-6, 1.092, 0.377]
  j(Pj_hcocho): [7.877e-5, 0.130, 0.201]
  j(Pj_hcochob): [3.802e-5, 0.644, 0.312]
  j(Pj_ch3cocho): [1.537e-4, 0.170, 0.208]
  j(Pj_ch3ono2): [4.095e-6, 1.111, 0.316]
  j(Pj_hno4): [8.640e-6, 0.723, 0.279]       # scaled from H2O2
  j(Pj_ch3coo2h): [2.915e-6, 0.723, 0.279]   # scaled from H2O2
  j(Pj_hcochest): [1.282e-3, 0.244, 0.267]   # scaled from NO2
