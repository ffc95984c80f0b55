-- A walker builds a wall, routes round it, shuts itself out, and digs its way back.
-- Run it with: karst run examples/lua/walker.lua
local Voxel = require "karst"

local world = Voxel.createWorld{ palette = { grass = "#5c9442", brick = "#a5533c", trail = "#d9c58b" } }
world:fillBox({-12, 0, -8}, {12, 0, 8}, "grass")

local walker = Voxel.spawn{ name = "walker", position = {-5.5, 1, 0.5} }
walker:setCharacter{ radius = 0.3, walkSpeed = 4 }
local body = Voxel.createShape{ parent = walker, size = {2, 6, 2}, blockSize = 0.3, position = {-0.3, 0, -0.3} }
body:fillBox({0, 0, 0}, {1, 5, 1}, "#2f5fd0")

local function feet()
    local at = walker:worldPosition()
    return { x = math.floor(at.x), y = math.floor(at.y + 0.5), z = math.floor(at.z) }
end

-- On each frame it heads for the next place of its route, and wears a trail.
local route = {}
Voxel.onFrame(function()
    local place, at = route[1], walker:worldPosition()
    if not place then return walker:steer{0, 0, 0} end
    local dx, dz = place.x - at.x, place.z - at.z
    local distance = math.sqrt(dx * dx + dz * dz)
    if distance < 0.15 then
        table.remove(route, 1)
        world:setBlock({math.floor(place.x), 0, math.floor(place.z)}, "trail")
    else
        walker:steer{dx / distance, 0, dz / distance}
    end
end)

-- Gives the length of the walk.
local function walkTo(x, z)
    local found = world:findPath(feet(), {x, 1, z}, { inWorld = true })
    assert(found.outcome == "found", found.outcome)
    route = found.path
    for _ = 1, 100 do
        if #route > 0 then Voxel.step(0.25) end
    end
    Voxel.step(0.25)
    assert(feet().x == x and feet().z == z, "the walker has not arrived")
    assert(walker:getCharacter().onGround)
    return found.length
end

-- What it would dig or build on, looking at a point.
local function lookAt(x, y, z)
    local eye = walker:getCharacter().eye
    local direction = {x - eye.x, y - eye.y, z - eye.z}
    return assert(Voxel.aim(eye, direction, { maxDistance = 4, ignore = body }), "it is out of reach")
end

-- From the column beside the wall, it lays two bricks: too high to climb.
local function build(z)
    for y = 1, 2 do
        local cell = lookAt(0.5, y, z + 0.5).build
        assert(cell.x == 0 and cell.y == y and cell.z == z, "it aims at the wrong cell")
        world:setBlock(cell, "brick")
    end
end

assert(world:findPath({-6, 1, 0}, {6, 1, 0}).length == 12, "the way is straight at first")

for z = -8, 6 do
    walkTo(-1, z)
    build(z)
end
assert(world:height(0, 0) == 3 and world:height(0, 7) == 1 and world:height(0, 9) == nil)

-- The only way east is now round the wall's end.
walkTo(-6, 0)
local detour = walkTo(6, 0)
assert(math.abs(detour - (6 + 10 * math.sqrt(2))) < 1e-6)
assert(world:getBlock{0, 0, 7} == "trail")

-- It closes the gap from the far side.
for z = 7, 8 do
    walkTo(1, z)
    build(z)
end
assert(world:canReach(feet(), {-6, 1, 0}) == false)

-- And digs a door.
walkTo(2, 0)
for y = 2, 1, -1 do
    local hit = lookAt(1, y + 0.5, 0.5)
    assert(hit.block == "brick")
    world:setBlock(hit.cell, "air")
end
assert(walkTo(-6, 0) == 8, "the way through the door is straight")

Voxel.render{ path = "walker.png", size = {480, 270} }
print(("The way round was %.1f cells long. Wrote walker.png."):format(detour))
