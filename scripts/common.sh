# shellcheck shell=bash
# What scripts/ and bench/ share. Sourcing it moves to the top of the source tree.

started_in=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1

# Debian's names for what building and playing need.
build_packages=(
    autoconf automake bison flex gcc g++ glslang-tools lowdown make pkg-config zstd
    libavcodec-dev libavformat-dev libswscale-dev libcjson-dev libsdl2-dev libxxhash-dev libzstd-dev
    libavfilter-dev libswresample-dev libwebp-dev libpng-dev libseccomp-dev zlib1g-dev
    libvips-dev liblcms2-dev libopenexr-dev libtiff-dev
    libassimp-dev libcsv-dev libmeshoptimizer-dev
    libfreetype-dev libharfbuzz-dev libfribidi-dev fonts-roboto-unhinted
    libfontconfig-dev libpango1.0-dev librsvg2-dev
    libvulkan-dev mesa-vulkan-drivers spirv-headers spirv-tools
)

# What the linters and the tests need as well.
# shellcheck disable=SC2034 # other scripts use it
test_packages=(
    clang clang-format clang-tidy libclang-rt-dev lld mandoc shellcheck
    libcmocka-dev bsdutils ffmpeg jq locales procps xdotool xvfb xxhash xz-utils
    chromium-common # for SwiftShader, a second Vulkan driver
    vulkan-validationlayers
    weston # a Wayland display
    assimp-testmodels assimp-utils imagemagick sox # for files as other programs save them
    libvips-tools libmagickcore-6.q16-6-extra # likewise
    gltfpack
    midicsv
    git graphviz neovim # for the recipes, drawings and language server of fxc
    iproute2 openexr
    fonts-cantarell fonts-dejavu-core # with cubic outlines, and with many scripts
    fonts-inter-variable fonts-noto-color-emoji fonts-wqy-microhei # with axes, colours and faces
    libharfbuzz-bin pango1.0-tools woff-tools woff2
    time # to measure peak memory
    valgrind # to count instructions
    qemu-user # to run the NEON kernels
)
[[ $(uname -m) == aarch64 ]] || test_packages+=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross)

# Installs those of the named packages that are missing, as root or through sudo.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian, so nothing is installed. It needs the likes of: $*" >&2
        return
    fi
    local missing=() as_root=() package
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing these Debian packages: ${missing[*]}" >&2
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "That needs root, and there is no sudo. Install them, then run this again." >&2
            return 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# As root, installs packages that are named after their services, for tests that run their own
# copies. Debian would start each one now, unless policy-rc.d forbids it, and at every boot.
install_daemons() (
    policy=/usr/sbin/policy-rc.d new=()
    for package; do
        PATH=$PATH:/usr/sbin command -v "${package%d}d" >/dev/null || new+=("$package")
    done
    ((${#new[@]})) || exit 0
    if [[ ! -e $policy ]] && command -v apt-get >/dev/null; then
        trap 'rm -f "$policy"' EXIT
        printf '#!/bin/sh\nexit 101\n' >"$policy"
        chmod +x "$policy"
    fi
    install_packages "${new[@]}"
    ! command -v systemctl >/dev/null || systemctl --quiet disable "${new[@]}" || true
)

# Builds the tools, and sets $tools to their folder: build/, unless the source tree itself is
# configured, in which case autoconf allows no other.
build_tools() {
    install_packages "${build_packages[@]}"
    tools=build
    if [[ -e config.status ]]; then
        tools=.
    elif [[ ! -e build/Makefile ]]; then
        echo "Configuring in build/" >&2
        autoreconf -i 2>&1 | sed '/ installing /d' >&2
        mkdir -p build
        (cd build && ../configure --quiet) >&2
    fi
    echo "Building" >&2
    make -s -C "$tools" -j "$(nproc)" >&2
}

# Sets $tools to a folder that the user named, from where the script was started, or builds them.
find_tools() {
    if [[ $1 ]]; then
        tools=$(cd "$started_in" && realpath -e "$1")
    else
        build_tools
    fi
}

# Sets $work to an empty folder, in $TMPDIR, that goes when the script ends.
make_work() {
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
}

# shrink_picture FROM WIDTH TO.jpg [OPTION]...: for the docs, resized in linear light
shrink_picture() {
    convert "$1" -colorspace RGB -resize "$2x" -colorspace sRGB -strip \
        -sampling-factor 1x1 -quality 86 "${@:4}" "$3"
}

# Makes a Python environment in a folder, with what a requirements file lists from PyPI.
make_venv() {
    local folder=$1 requirements=$2
    cmp -s "$requirements" "$folder/requirements.txt" && return
    install_packages python3 python3-venv
    echo "Installing from PyPI into $folder: $(xargs <"$requirements")" >&2
    python3 -m venv "$folder"
    "$folder/bin/pip" install --quiet --disable-pip-version-check -r "$requirements" >&2
    cp "$requirements" "$folder/requirements.txt"
}
