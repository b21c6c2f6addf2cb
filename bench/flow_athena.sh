#!/usr/bin/env bash
# flow_athena.sh ATHENA [HETCHEM] [N]: times a few steps of the blast at N^3 (128) on one core, in double precision, in
# Athena++ and in hetchem. ATHENA was configured with --prob blast --flux hllc --nghost 3. A zone-cycle is a cell update.
set -euo pipefail
athena=$(realpath "${1:?give the path of Athena++}") hetchem=$(realpath "${2:-./hetchem}") n=${3:-128}
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

{
    printf '<job>\nproblem_id = blast\n<time>\ncfl_number = 0.3\ntlim = 0.1\nnlim = 4\nintegrator = vl2\nxorder = 3\n<mesh>\n'
    for axis in 1 2 3; do
        printf '%s\n' "nx$axis = $n" "x${axis}min = -0.5" "x${axis}max = 0.5" {i,o}"x${axis}_bc = periodic"
    done
    printf '<hydro>\ngamma = 1.6666666666666667\n<problem>\npamb = 0.1\nprat = 100\nradius = 0.1\n'
} >blast.in

peer=$("$athena" -i blast.in | awk '/^zone-cycles\/cpu_second/ { print $3 / 1e6 }')
own=$("$hetchem" flow blast -n "$n" --steps 12 --cpus 1 --gpus 0 --output none 2>/dev/null | awk '/^Speed/ { print $2 }')
awk -v peer="$peer" -v own="$own" \
    'BEGIN { printf "million cell updates a second: Athena++ %.2f, hetchem %.2f; ratio %.1f\n", peer, own, own / peer }'
