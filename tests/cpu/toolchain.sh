#!/usr/bin/env bash
# fxc asks the C compiler what it is, so a name misleads nothing, and asks only when it must build.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"

case $(uname -m) in
x86_64) foreign=arm64 triple=aarch64-linux-gnu package=gcc-aarch64-linux-gnu ;;
aarch64) foreign=x86-64 triple=x86_64-linux-gnu package=gcc-x86-64-linux-gnu ;;
*) exit 77 ;;
esac
need gcc clang "$triple-gcc"
gcc=$(command -v gcc) clang=$(command -v clang) cross=$(command -v "$triple-gcc")
export XDG_CACHE_HOME=$PWD/cache
mkdir bin

echo 'main = scene(shots: shot(1s))' >scene.fx
fxc scene.fx --cpu none -o bare.pack

# wrap NAME COMMAND: bin/NAME runs the command, and adds its own name and arguments to the file calls.
# To save time, it compiles one line in place of the kernel.
wrap() {
    cat >"bin/$1" <<END
#!/bin/sh
PATH='$PATH'
echo "$1 \$*" >>'$PWD/calls'
case \$* in *assembler*) exec $2 "\$@";; esac
echo 'int kernel;' | $2 "\$@"
END
    chmod +x "bin/$1"
}

# build CC TARGETS: with nothing but bin/ on PATH
build() {
    : >calls
    PATH=$PWD/bin CC=$1 "$FX_BUILD/fxc" bare.pack --cpu "$2" -o built.pack
}

listed() {
    paste -sd, | sed 's/,/, /g'
}

# The calls of that build, in short: each question, and then each way of compiling.
calls() {
    {
        awk '/ -dM / { print $1, "?" }' calls
        sed -nE 's/^([^ ]+)( --target=[^ ]+)?.*( -O[12]) .*/\1\2\3/p' calls | sort -u
    } | listed
}

# builds CC TARGETS CALLS: makes those calls, and then none, as the cache has it all
builds() {
    build "$1" "$2"
    equal "$(calls)" "$3"
    build "$1" "$2"
    equal "$(calls)" ""
}

# GCC gets -O1 and a list of passes, which Clang refuses. Clang gets -O2.
wrap cc "$gcc"
builds ' ' scalar 'cc ?, cc -O1'
wrap gcc "$clang"
builds gcc scalar 'gcc ?, gcc -O2'
wrap clang-18 "$gcc"
builds clang-18 scalar 'clang-18 ?, clang-18 -O1'
printf '#!/bin/sh\nexec "$@"\n' >bin/ccache
chmod +x bin/ccache
builds 'ccache cc' scalar 'cc ?, cc -O1'

# Another machine: $CC if it can, under any name. Else that machine's GCC, or Clang.
refuses 3 "cannot find the C compiler $triple-gcc .*$package" build cc $foreign
wrap board "$cross"
builds board $foreign 'board ?, board -O1'
builds gcc $foreign "gcc ?, gcc --target=$triple -O2"
wrap clang "$clang"
builds cc $foreign "cc ?, clang ?, clang --target=$triple -O2"
wrap "$triple-gcc" "$cross"
wrap "$triple-cc" "$gcc"
builds "$triple-cc" $foreign "$triple-cc ?, $triple-gcc ?, $triple-gcc -O1"
builds cc $foreign ""
rm -r cache
builds absent $foreign "$triple-gcc ?, $triple-gcc -O1"
rm -r cache
builds cc scalar,$foreign "cc ?, $triple-gcc ?, $(printf '%s -O1\n' cc "$triple-gcc" | sort | listed)"

# What a compiler built still serves once it has gone.
builds board $foreign 'board ?, board -O1'
rm bin/board bin/clang "bin/$triple-gcc"
builds board $foreign ""
builds cc $foreign ""

# This machine, from a compiler that is set up for the other
wrap board "$clang --target=$triple"
build board scalar
contains calls "^board --target=$(uname -m)-linux-gnu "
wrap board "$cross"
refuses 3 'C compiler board is for another machine, and cannot build for scalar' build board scalar

# No answer, and wrong ones
wrap odd 'echo nonsense'
refuses 3 'C compiler odd is neither GCC nor Clang' build odd scalar
wrap odd true
refuses 3 'C compiler odd is neither GCC nor Clang' build odd $foreign
wrap odd "$gcc --no-such-option"
refuses 3 'C compiler odd failed to list its macros .*status 1: .*no-such-option' build odd scalar
echo 'no program' >bin/odd
refuses 3 'cannot run the C compiler .*/odd' build odd scalar
