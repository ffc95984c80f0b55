-- A castle on a moated island: edit modes, colour functions, pasting, undo and export.
local Voxel = require "karst"

local world = Voxel.createWorld{ palette = {
    grass = "#5f9a3c", earth = "#6b4f35", path = "#b5a27c", oak = "#7a5230", leaves = "#3f7a34",
    stone = "#a8a49a", darkStone = "#8f8b83", paleStone = "#bcb7ab", tile = "#a8432f", cloth = "#e6b422",
    water = { color = "#3a7fa8", material = { smoothness = 0.9 }, liquid = true, collides = false },
    lamp = { color = "#ffc060", glow = 3 },
} }

-- The ground, a moat, and water only where the digging left air.
world:fillBox({-52, -6, -52}, {52, -1, 52}, "earth")
world:fillBox({-52, 0, -52}, {52, 0, 52}, "grass")
local CORNERS = { {-1, -1}, {1, -1}, {1, 1}, {-1, 1} }
for i, from in ipairs(CORNERS) do
    local to = CORNERS[i % 4 + 1]
    world:fillCapsule({38 * from[1], 1, 38 * from[2]}, {38 * to[1], 1, 38 * to[2]}, 5.5, "air")
end
assert(world:fillBox({-52, -6, -52}, {52, -1, 52}, "water", { mode = "intoAir" }) > 0)

-- One tower is built as a shape, and then pasted.
local function buildTower(radius, height)
    local tower = Voxel.createShape{}
    local reach = radius + 2
    tower:fillBox({-reach, 0, -reach}, {reach, height + 2 * reach, reach}, function(x, y, z)
        local distance = math.sqrt(x * x + z * z)
        if y > height then return distance < reach - (y - height) / 2 and "tile" or nil end
        if distance > radius + (y > height - 3 and 1.4 or 0.4) then return nil end
        local isWindow = (x == 0 or z == 0) and y > 8 and y < height - 3 and y % 7 < 2
        return isWindow and "lamp" or "stone"
    end)
    local top = tower:bounds().max.y
    tower:fillBox({0, top + 1, 0}, {0, top + 5, 0}, "oak")
    tower:fillBox({1, top + 3, 0}, {4, top + 5, 0}, "cloth")
    return tower
end

local function place(shape, x, y, z)
    local least = shape:bounds().min
    world:paste(shape, {x + least.x, y, z + least.z})
end

local function buildWalls(half, height, thickness)
    local inner = half - thickness
    world:fillBox({-half, 1, -half}, {half, height, half}, "stone")
    world:fillBox({-inner, 1, -inner}, {inner, height, inner}, "air")
    world:fillBox({-half, height + 1, -half}, {half, height + 2, half}, function(x, y, z)
        local isRim = math.max(math.abs(x), math.abs(z)) == half
        return isRim and (y == height + 1 or (x + z) % 4 < 2) and "stone" or nil
    end)
end

buildWalls(24, 10, 3)
buildWalls(9, 22, 9)
for along = -6, 6, 4 do
    world:fillBox({along, 15, -9}, {along, 17, 9}, "lamp", { mode = "paint" })
    world:fillBox({-9, 15, along}, {9, 17, along}, "lamp", { mode = "paint" })
end
local small, great = buildTower(4, 19), buildTower(5, 34)
for _, corner in ipairs(CORNERS) do place(small, 24 * corner[1], 1, 24 * corner[2]) end
place(great, 0, 1, 0)
small:destroy()
great:destroy()
assert(not small:exists())

-- The gate, its bridge and the road.
world:fillBox({-3, 1, 21}, {3, 4, 25}, "air")
world:fillCapsule({0, 4, 22}, {0, 4, 25}, 3.3, "air")
world:fillBox({-3, 0, 10}, {3, 0, 52}, "path", { match = "grass" })
world:fillBox({-3, 0, 31}, {3, 0, 45}, "oak")
for _, x in ipairs{-3, 3} do
    world:fillBox({x, 1, 31}, {x, 1, 45}, "oak")
    world:setBlocks({ {x, 2, 31}, {x, 2, 45}, {x * 2, 6, 25} }, "lamp")
end
world:fillBox({-1, 1, 9}, {1, 5, 9}, "oak")

for _, at in ipairs{ {48, 20}, {47, -12}, {-18, 48}, {-47, 30}, {24, 48}, {-47, -20}, {10, -48}, {15, 15} } do
    world:fillBox({at[1], 1, at[2]}, {at[1], 5, at[2]}, "oak")
    world:fillSphere({at[1], 7, at[2]}, 3.4, "leaves", { mode = "intoAir" })
end

-- Weather the masonry, and nothing else.
local SHADES = { "stone", "stone", "darkStone", "paleStone" }
local masonry = world:count().blocks.stone
world:fillBox({-31, 1, -31}, {31, 36, 31}, function(x, y, z)
    return SHADES[(((x + y) // 2 * 73856093 ~ y * 19349663 ~ (z + y) // 2 * 83492791) >> 7) % #SHADES + 1]
end, { match = "stone" })
local blocks = world:count().blocks
assert(blocks.stone + blocks.darkStone + blocks.paleStone == masonry)

-- A breach, taken back.
local whole = world:count().voxels
Voxel.checkpoint()
local lost = world:fillSphere({24, 6, 0}, 6, "air")
assert(lost > 0 and world:count().voxels == whole - lost)
Voxel.undo()
assert(world:count().voxels == whole)
assert(world:getBlock{0, 2, 23} == "air" and world:getBlock{0, 0, 38} == "oak" and world:getBlock{38, -1, 0} == "water")

assert(world:flush().rebuilt > 0 and world:flush().rebuilt == 0)
Voxel.setEnvironment{ sunAzimuth = 205, sunElevation = 35, groundColor = "#8999aa" }
Voxel.save("castle.karst")
Voxel.export("castle.glb")
Voxel.render{ path = "castle.png", size = {960, 600}, eye = {62, 66, 146}, target = {8, 6, 0}, fov = 37 }
