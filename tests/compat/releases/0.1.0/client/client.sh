#!/bin/sh
# A shell script written against this release: the commands, their flags' values and the keys of what they print. It
# never changes. Usage: client.sh PROGRAM STORED_FOLDER, in a copy of its own folder.
set -eux
program=$1 stored=$2
karst() { "$program" "$@"; }

# has JSON TEXT...: each text is in the JSON, but for spaces.
has() {
    json=$(printf %s "$1" | tr -d ' \n')
    shift
    for text; do
        case $json in *"$text"*) ;; *) exit 1 ;; esac
    done
}

fails_with() {
    wanted=$1 status=0
    shift
    karst "$@" || status=$?
    [ "$status" = "$wanted" ]
}

karst --version
karst run --root . --memory-limit 512 --time-limit 200 client.lua "$stored"

karst tool createWorld --scene post.karst
pillar='{"target": "world", "foot": [1, 0, 2], "block": "stone"}'
has "$(karst tool pillar --scene post.karst --toolbox toolbox "$pillar")" 4
has "$(karst info post.karst --json)" '"voxels":4' '"min":[1,0,2]' '"max":[1,3,2]' '"colors":1' '"bytes":' \
    '"voxel_size":1' '"aligned":true' '"endless":false' '"blocks":{"stone":4}' '"entities":[' '"name":"world"' \
    '"parent":null' '"enabled":true' '"position":' '"rotation":' '"scale":' '"components":' '"grids":[' '"users":1'
height='{"name":"height","arguments":{"target":"world","x":1,"z":2}}'
has "$(printf '%s\n' \
    '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{}}}' \
    '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":'"$height}" |
    karst mcp --scene post.karst --toolbox toolbox)" '"protocolVersion":"2024-11-05"' '"text":"4'

karst generate --generator layered --seed 3 --set relief=0 --sun 250,6 --sky 102030 --fog 900,50 -o land.karstworld
has "$(karst info land.karstworld --json)" '"generator":"layered"' '"version":' '"records":0' '"shapes":0'
karst map land.karstworld -o map.png --box 0,0:7,7 --scale 2 --flood 5
karst convert land.karstworld plot.karst --box 0,-2,0:3,9,3 --sun off --sky day --fog off --tone-map clip
echo '{"base": "builtin:blocks", "blocks": [{"name": "grass", "color": "#ffb060"}]}' >autumn.json
has "$(karst info plot.karst --blocks autumn.json --json)" '"voxels":32' '"grass":16'
for mesher in simple greedy smooth hybrid; do karst convert plot.karst "$mesher.glb" --mesher "$mesher" --center; done
has "$(karst info greedy.glb --resolution 4 --solid --json)" '"voxels":32'

draw() { karst render plot.karst --size 32x32 --backend cpu --threads 1 "$@"; }
for mode in lit path shaded flat normal depth heat; do
    has "$(draw -o "$mode.png" --mode "$mode" --kernel plain --eye 9,9,9 --target 0,0,0 --stats)" "\"mode\":\"$mode\"" \
        '"mrays_per_s":' '"seconds":' '"rays":' '"width":32' '"backend":"cpu"' '"kernel":"plain"' '"eye":[9'
done
echo '{"fps": 1, "keys": [{"time": 0, "eye": [9, 9, 9], "target": [0, 0, 0]}, {"time": 1, "fov": 30}]}' >keys.json
draw -o 'film-##.jpg' --keys keys.json --jpeg-quality 50 --tone-map filmic
test -s film-01.jpg
draw -o whole.hdr
draw -o joined.hdr --shard 1/2
draw -o joined.hdr --shard 2/2
karst merge joined.hdr.1-of-2.shard joined.hdr.2-of-2.shard -o joined.hdr
cmp whole.hdr joined.hdr

fails_with 1 info missing.karst
fails_with 2 info plot.karst --no-such-flag
