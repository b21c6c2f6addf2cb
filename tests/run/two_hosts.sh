#!/usr/bin/env bash
# two_hosts.sh COMMAND...: runs the command under mpirun with a rank on each of two hosts, which are network namespaces
# joined by a virtual cable, and prints the bytes that crossed it. Call it under unshare -Urnm.
set -euo pipefail

# As mpirun's stand-in for ssh: "on HOST COMMAND".
if [ "$1" = on ]; then
    exec ip netns exec "$2" unshare --uts sh -c "hostname host${2##*.} && ${*:3}"
fi

hosts=(10.77.0.1 10.77.0.2)
mount -t tmpfs namespaces /run
ip netns add "${hosts[0]}"
ip netns add "${hosts[1]}"
ip link add cable netns "${hosts[0]}" type veth peer cable netns "${hosts[1]}"
for host in "${hosts[@]}"; do
    ip -n "$host" address add "$host/24" dev cable
    ip -n "$host" link set cable up
    ip -n "$host" link set lo up
done

OMPI_MCA_btl=self,tcp ip netns exec "${hosts[0]}" \
    mpirun --host "${hosts[0]},${hosts[1]}" --bind-to none --mca plm_rsh_agent "$0 on" "$@" >&2
ip netns exec "${hosts[1]}" cat /sys/class/net/cable/statistics/rx_bytes
