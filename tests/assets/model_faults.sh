#!/usr/bin/env bash
# What fxc says of models that are damaged, too large, in a form that is not read, or incomplete.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need assimp gltfpack jq /usr/share/assimp/models
bash "$FX_SOURCE/tests/assets/save.sh" models

# says STATUS FILE PATTERN
says() {
    echo "main = scene(shots: shot(1s, mesh(model(\"$2\"))))" >scene.fx
    exits "$1" fxc --check scene.fx
    contains err "^scene.fx:1:41: $3"
}
refused() { says 1 "$1" "error: .*$2"; }

gltfpack -i smooth.obj -o packed.gltf -cc
gltfpack -i smooth.obj -o packed.glb -cc
edit() { jq "$1" "${3:-packed.gltf}" >"$2"; }

# Damaged
assimp export smooth.obj text.ply -fply -tri >/dev/null
assimp export smooth.obj binary.ply -fplyb >/dev/null
for file in packed.gl{b,tf} {text,binary}.ply box.stl packed.bin; do
    head -c $(($(wc -c <"$file") * 9 / 10)) "$file" >"cut_$file"
    [[ $file == *.bin ]] || refused "cut_$file" 'damaged.*cut short'
done
edit '.buffers[0].uri = "cut_packed.bin"' short.gltf
refused short.gltf 'damaged: its buffer "cut_packed.bin" is cut short'
edit '.bufferViews[0].extensions[].byteLength -= 8' stream.gltf
refused stream.gltf 'damaged: its meshopt data'
edit '.bufferViews[0].extensions[].byteStride = 3' stride.gltf
refused stride.gltf 'damaged: its meshopt data'
edit '.accessors[0].byteOffset = 4000' offset.gltf
refused offset.gltf 'damaged: an accessor does not fit'
edit '.accessors[0].count = 3' few.gltf
refused few.gltf 'damaged: a face has a vertex that its mesh lacks'
edit '.nodes[0].mesh = 7' lost.gltf
refused lost.gltf 'damaged: .* its .meshes. lack'
sed '$s/.*/0/' scan.ply >hollow.ply
refused hollow.ply 'damaged'
echo '<!DOCTYPE html>' >page.obj
refused page.obj 'a web page, not a model file'

# Forms that are not read
edit '.extensionsRequired += ["VENDOR_magic"]' magic.gltf
refused magic.gltf 'extension VENDOR_magic, a form that is not read'
edit '.bufferViews[0].extensions[].filter = "COLOR"' filter.gltf
refused filter.gltf 'filter COLOR, a form that is not read'
echo '#usda 1.0' >stage.usd
refused stage.usd 'USD, a form that is not read; save it as glTF'
sed -E 's/FBXVersion: [0-9]+/FBXVersion: 6100/' box.fbx >old.fbx
# Assimp leaks what it has parsed of a text FBX that it refuses.
LSAN_OPTIONS=detect_leaks=0 refused old.fbx 'an FBX .*a form that is not read'
sed '/^element face/s/1/0/; $d' scan.ply >cloud.ply
refused cloud.ply 'no faces; points and lines alone are a form that is not read'

# What a model names
mkdir alone
cp box.obj packed.gltf alone
refused alone/box.obj 'cannot find its material file "box.mtl"'
refused alone/packed.gltf 'cannot find its buffer "packed.bin"'
echo 'version https://git-lfs.github.com/spec/v1' >alone/packed.bin
refused alone/packed.gltf 'packed.bin is only a Git LFS pointer'
edit '.buffers[0].uri = "https://example.invalid/far.bin"' far.gltf
refused far.gltf 'cannot find its buffer "https://example.invalid/far.bin"'
sed /^usemtl/d box.obj >alone/plain.obj
says 0 alone/plain.obj 'warning: .*the material file "box.mtl"$'
: >alone/box.mtl
refused alone/box.obj 'material file alone/box.mtl is empty'
printf '%s\n' 'newmtl red' 'map_Kd -s 2 2 2 maps\old wood.png' 'map_Ks maps\here.png' >alone/box.mtl
mkdir alone/maps
touch alone/maps/here.png 'here too.ktx2'
says 0 alone/box.obj 'warning: .*found: the material "blue", the texture "maps.old wood.png"$'
edit '.images = [{uri: "gone.webp"}, {uri: "here%20too.ktx2"}] |
    .textures = [{extensions: {EXT_texture_webp: {source: 0}}}, {source: 1}] |
    .extensionsRequired = ["EXT_texture_webp"] |
    .materials[0] += {emissiveTexture: {index: 0}, normalTexture: {index: 1}} |
    .meshes[].primitives[].material = 0' textured.gltf box.gltf
says 0 textured.gltf 'warning: .*found: the texture "gone.webp"$'

# Limits are met in the header, in little memory. A sanitizer's own reserve would not fit.
ldd "$(command -v fxc)" | grep -q asan || grep -q __asan_init "$(command -v fxc)" || ulimit -v 1500000
{ head -c 80 /dev/zero && printf '\x01\x2d\x31\x01'; } >dense.stl
truncate -s $((84 + 50 * 20000001)) dense.stl
sed '/^element face/s/1/20000001/' scan.ply >dense.ply
edit '.accessors[.meshes[0].primitives[0].indices].count = 60000003' dense.gltf
for file in dense.{ply,gltf,stl}; do
    refused "$file" '20000001 triangles, and a model has at most 20000000'
done
edit '.accessors[0] |= {componentType, type, count: 4000000000}' vast.gltf
refused vast.gltf 'at most 4 GiB once decoded'

# A large model's levels come from the cache as they were made, and never for another model.
sheet() {
    awk -v height="$1" 'BEGIN {
        for (i = 0; i < 6400; i++) print "v", i % 80, int(i / 80), height * sin(i % 80 / 9)
        for (i = 1; i <= 6320; i++) if (i % 80) print "f", i, i + 1, i + 81, i + 80
    }' >sheet.obj
    XDG_CACHE_HOME=$PWD/kept exits 0 fxc sheet.fx --cpu none -o "$2"
}
echo 'main = scene(shots: shot(1s, mesh(model("sheet.obj"))))' >sheet.fx
sheet 5 made.pack
sheet 5 recalled.pack
cmp made.pack recalled.pack
equal "$(find kept/fxc/models -type f | wc -l)" 3
sheet 6 other.pack
equal "$(find kept/fxc/models -type f | wc -l)" 6

# A model in the coordinates of a map keeps its detail.
for place in 0 5400000; do
    awk -v far=$place 'BEGIN {
        printf "v %d 0 0\nv %.3f 0.5 0\nv %.3f 0 0.25\nf 1 2 3\n", far, far + 0.125, far + 1.0625
    }' >sheet.obj
    fxc sheet.fx --hashes >"hashes_$place"
done
cmp hashes_0 hashes_5400000
