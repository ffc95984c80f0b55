-- Drops a crate each second.
-- Play it with: karst view --script examples/lua/crates.lua --play
local Voxel = require "karst"

local crates, waited = {}, 1
Voxel.onFrame(function(seconds)
    waited = waited + seconds
    if waited < 1 then return end
    waited = 0
    local angle = #crates * 2.4
    local crate = Voxel.createShape{ name = "crate", blocks = "builtin:blocks", physics = "dynamic",
                                     position = {6 * math.cos(angle), 8, 6 * math.sin(angle)} }
    crate:fillBox({0, 0, 0}, {1, 1, 1}, "planks")
    crates[#crates + 1] = crate
    if #crates == 20 then return false end
end)

-- `karst run` has no floor and no frames, so there the script makes its own.
if not _G.playing then
    Voxel.createWorld():fillBox({-16, -1, -16}, {15, -1, 15}, "grass")
    Voxel.step(2.5)
    assert(#crates == 3 and math.abs(crates[1]:worldPosition().y) < 0.1, "the first crate has not landed")
    Voxel.render{ path = "crates.png", size = {480, 270} }
end
