#!/usr/bin/env bash
# The library is a model for its users' own: a copy of one of its files, imported by a scene, gives
# the pixels that the original does.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"

cat >plain.fx <<'END'
swarm = simulate(emitter(count: 200, size: 40), [flock(), liquid(size: 100, cell: 25), obstacle(box(9))])
main = scene(shot(1s, [points(swarm, size: 60), vectors(swarm, width: 20)]))
END
{
    cat plain.fx
    for part in sim/flock:flock sim/liquid:liquid sim/boundary:obstacle layers/points:points \
        layers/vectors:vectors; do
        cp "$FX_SOURCE/stdlib/${part%:*}.fx" "own_${part#*:}.fx"
        echo "import \"own_${part#*:}.fx\" (${part#*:})"
    done
} >copied.fx
chmod u+w own_*.fx

digest() {
    fxplay "$1" --device cpu --size 96x54 --frames 5 --digest
}

originals() {
    fxc "$1" --emit modules | awk '/\.(flock|liquid|boundary|points|vectors)$/ { n++ } END { print n + 0 }'
}

equal "$(originals plain.fx) $(originals copied.fx)" "5 0"
equal "$(digest copied.fx)" "$(digest plain.fx)"

sed -i 's/cohesion: float = 0.6/cohesion: float = 6/' own_flock.fx
different "$(digest copied.fx)" "$(digest plain.fx)"
