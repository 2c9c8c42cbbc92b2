#!/usr/bin/env bash
# Scenes past drivers' caps on loops, buffers and uniforms give the right numbers on every device.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need "$lavapipe" "$swiftshader"
export GALLIVM_PERF=nopt

# check NAME ANSWER DRIVER...: the one element of `answer`, on the CPU and on each driver
check() {
    local name=$1 answer=$2 driver
    shift 2
    echo 'main = scene(shots: shot(1s, []))' >>"$name.fx"
    exits 0 fxc "$name.fx" -o "$name.pack"
    equal "$(fxplay "$name.pack" --dump answer --device cpu | tail -n 1)" "$answer"
    for driver; do
        equal "$(VK_DRIVER_FILES=$driver fxplay "$name.pack" --dump answer --device vulkan |
            tail -n 1)" "$answer"
    done
}

cat >loop.fx <<'END'
fn stirred(first) {
    var word = first
    for i in range(0, 200_000) {
        word = (word * 3 + i) & 16777215
    }
    return word
}
answer = map(1, fn(i) => stirred(i + 5))
END
word=$(awk 'BEGIN { w = 5; for (i = 0; i < 200000; i++) w = (w * 3 + i) % 2 ^ 24; print w }')
check loop "$word" "$lavapipe" "$swiftshader"

# Element n of array k is the sum of k, k + 1 and so on, n of them.
cat >arrays.fx <<'END'
sums = [for k in 0..300: scan(map(50_000 + k, fn(i) => i + k))]
fn stirred(at) {
    var word = 0
    for sum in sums {
        word = (word * 3 + sum[at]) & 16777215
    }
    return word
}
answer = map(1, fn(i) => stirred(i + 40_000))
END
word=0
for ((k = 0; k < 300; k++)); do
    word=$(((word * 3 + 40000 * k + 40000 * 39999 / 2) & 0xffffff))
done
check arrays $word "$lavapipe" "$swiftshader"

# Lavapipe takes minutes to compile so long a kernel.
cat >numbers.fx <<END
numbers = [$(seq -s , 1001 7 31000)]
fn stirred(first) {
    var word = first
    for number in numbers {
        word = (word + first) ^ number
    }
    return word
}
answer = map(1, fn(i) => stirred(i + 5))
END
word=5
for ((k = 1001; k <= 31000; k += 7)); do
    word=$(((word + 5) ^ k))
done
check numbers $word "$swiftshader"
