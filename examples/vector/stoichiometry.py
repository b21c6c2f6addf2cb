"""A mechanism's stoichiometric matrix as a Matrix Market file. Times the reactions' rates, it gives the tendencies.

hetchem check saprc99 --json | python3 examples/vector/stoichiometry.py >saprc99.mtx
"""

import json
import sys
from collections import defaultdict

mechanism = json.load(sys.stdin)
rows = {name: row for row, name in enumerate(mechanism["variable_species"], 1)}
net: defaultdict[tuple[int, int], float] = defaultdict(float)
for column, equation in enumerate(mechanism["equations"], 1):
    for side, sign in ("reactants", -1), ("products", 1):
        for name, coefficient in equation[side]:
            if name in rows:
                net[rows[name], column] += sign * coefficient
entries = [(*place, value) for place, value in net.items() if value]

print("%%MatrixMarket matrix coordinate real general")
print(len(rows), len(mechanism["equations"]), len(entries))
for entry in entries:
    print(*entry)
