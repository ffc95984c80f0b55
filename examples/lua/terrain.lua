-- An endless world with a lighthouse on its highest nearby ground, as a picture and as a flooded map.
local Voxel = require "karst"

local world = Voxel.createWorld{
    generator = "natural",
    settings = { seed = 7, relief = 160, feature_size = 400 },
    palette = { white = "#f0ece4", red = "#c03a2c", beacon = { color = "#ffe0a0", glow = 6 } },
}

-- Nothing is loaded, yet any cell can be asked about.
local function topAt(x, z) return world:bounds{ from = {x, -100, z}, to = {x, 250, z} }.max end

local peak = topAt(0, 0)
for x = -128, 128, 64 do
    for z = -128, 128, 64 do
        local top = topAt(x, z)
        if top.y > peak.y then peak = top end
    end
end

local x, y, z = peak.x, peak.y, peak.z
world:fillBox({x - 7, y - 16, z - 7}, {x + 7, y + 36, z + 7}, function(cx, cy, cz)
    local rise, distance = cy - y, math.sqrt((cx - x) ^ 2 + (cz - z) ^ 2)
    if rise > 32 then return distance < 37.5 - rise and "red" or nil end
    if rise > 28 then return distance < 2.5 and "beacon" or nil end
    if distance > (rise == 28 and 5.5 or 6 - math.max(rise, 0) / 10) then return nil end
    return rise < 0 and "cobblestone" or rise // 6 % 2 == 0 and "white" or "red"
end)
world:setFlood(12)

-- The file holds only the generator's settings and the edits.
Voxel.save("terrain.karst")
Voxel.load("terrain.karst")
world = Voxel.createWorld()
assert(topAt(x, z).y == y + 36)
assert(world:getBlock{x, y + 30, z} == "beacon")
assert(world:getBlock{1000000, -200, 1000000} == "bedrock")
assert(world:getFlood().height == 12 and world:getFlood(peak).depth == 0)

local map = world:map{ path = "terrain-map.png", from = {-256, -100, -256}, to = {255, 250, 255}, scale = 1 }
assert(map.width == 512 and map.left == -256)
Voxel.setEnvironment{ fogDistance = 1500 }
Voxel.render{ path = "terrain.png", size = {800, 450}, detail = 192, distance = 3072, samples = 2,
              eye = {x + 110, y + 50, z + 60}, target = {x, y + 10, z - 30} }
